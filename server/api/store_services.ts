import type { ConnectRouter } from "@connectrpc/connect";
import { AnomalyService } from "../../proto/gen/tma1/v1/anomalies_pb.ts";
import { ChoicesService } from "../../proto/gen/tma1/v1/choices_pb.ts";
import { OverviewService } from "../../proto/gen/tma1/v1/overview_pb.ts";
import { PerformanceService } from "../../proto/gen/tma1/v1/performance_pb.ts";
import { ReplayService } from "../../proto/gen/tma1/v1/replay_pb.ts";
import { PromptService } from "../../proto/gen/tma1/v1/prompts_pb.ts";
import { SecurityService } from "../../proto/gen/tma1/v1/security_pb.ts";
import { SurroundingsService } from "../../proto/gen/tma1/v1/surroundings_pb.ts";
import { SearchService } from "../../proto/gen/tma1/v1/search_pb.ts";
import { SessionService } from "../../proto/gen/tma1/v1/session_pb.ts";
import { DataService } from "../../proto/gen/tma1/v1/data_pb.ts";
import { IntakeService } from "../../proto/gen/tma1/v1/intake_pb.ts";
import { SqlService } from "../../proto/gen/tma1/v1/sql_pb.ts";
import { TelemetryService } from "../../proto/gen/tma1/v1/telemetry_pb.ts";
import { UsageService } from "../../proto/gen/tma1/v1/usage_pb.ts";
import { WiringService } from "../../proto/gen/tma1/v1/wiring_pb.ts";
import type { Settings } from "../../shared/settings.ts";
import { filterChoices } from "../../store/reports/choices.ts";
import { intake } from "../../store/reports/intake.ts";
import type { Recorder } from "../recorder/recorder.ts";
import { AnomalyReports } from "./anomaly_service.ts";
import { overviewService } from "./overview_service.ts";
import { performanceService } from "./performance_service.ts";
import { replayService } from "./replay_service.ts";
import { promptService } from "./prompt_service.ts";
import { securityService } from "./security_service.ts";
import { surroundingsService } from "./surroundings_service.ts";
import { searchService } from "./search_service.ts";
import { sessionService } from "./session_service.ts";
import { dataService } from "./data_service.ts";
import { sqlService } from "./sql_service.ts";
import { telemetryService } from "./telemetry_service.ts";
import { usageService } from "./usage_service.ts";
import { wiringService } from "./wiring_service.ts";

/** The Connect services that read the store. They run on its thread. */
export function storeServices(router: ConnectRouter, recorder: Recorder, settings: Settings): void {
  router.service(AnomalyService, new AnomalyReports(recorder.store));
  router.service(ChoicesService, {
    getChoices: async () => ({ ...await filterChoices(recorder.store), demo: settings.demo }),
  });
  router.service(OverviewService, overviewService(recorder));
  router.service(PerformanceService, performanceService(recorder.store));
  router.service(ReplayService, replayService(recorder.store));
  router.service(PromptService, promptService(recorder.store, recorder.reviewer));
  router.service(SecurityService, securityService(recorder.store));
  router.service(SurroundingsService, surroundingsService(recorder.store));
  router.service(SearchService, searchService(recorder));
  router.service(SessionService, sessionService(recorder));
  router.service(DataService, dataService(recorder, settings.dataDir));
  router.service(IntakeService, {
    getIntake: async () => ({
      ...await intake(recorder.store, recorder.store.host),
      serverStartedAt: performance.timeOrigin,
    }),
  });
  router.service(SqlService, sqlService(recorder.userSql));
  router.service(TelemetryService, telemetryService(recorder.store));
  router.service(UsageService, usageService(recorder));
  router.service(WiringService, wiringService(settings));
}
