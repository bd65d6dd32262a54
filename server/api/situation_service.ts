import type { MessageInitShape } from "@bufbuild/protobuf";
import type { ServiceImpl } from "@connectrpc/connect";
import { isAbsolute } from "node:path";
import type { SituationSchema, SituationService } from "../../proto/gen/tma1/v1/situation_pb.ts";
import { UserError } from "../../shared/errors.ts";
import { resolveProject } from "../../shared/project/mod.ts";
import { redactValue } from "../../shared/redact.ts";
import type { Live } from "../live.ts";
import { readProfile } from "../sensors/profile/read_profile.ts";

export function situationService(live: Live): ServiceImpl<typeof SituationService> {
  const { perception } = live;
  return {
    async getSituation(request): Promise<MessageInitShape<typeof SituationSchema>> {
      const { toolUseId, sessionId, cwd, changesSince, withProfile, preferSessionProject } = request;
      if (!isAbsolute(cwd)) throw new UserError(`cwd must be an absolute path, but it is "${cwd}".`);
      await live.restored;
      const now = Date.now();
      const session = perception.sessionOfToolUse(toolUseId) ?? perception.session(sessionId);
      const checkout = preferSessionProject && session?.project || redactValue(await resolveProject(cwd));
      return {
        checkout,
        session: session && {
          ...session,
          contextTokens: session.usage?.contextTokens,
          findings: perception.findings(session.sessionId, now),
        },
        builds: perception.builds(checkout.root, now).map((build) => ({
          ...build,
          recentErrors: build.errorsInLast30Min,
          lastErrorMessage: build.lastError?.message,
          lastErrorAt: build.lastError?.ts,
        })),
        changes: changesSince ? perception.changes(checkout.root, changesSince) : [],
        // A checkout with no live session is not watched, so what is known of it may be old.
        profile: withProfile ? redactValue(await readProfile(checkout)) : undefined,
      };
    },
  };
}
