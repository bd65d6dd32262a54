import { strings } from "../../state/strings.ts";

export const rules = strings({
  repeated_failed_build: ["Command keeps failing", "命令反复失败", "Un comando sigue fallando"],
  build_broken_after_my_edit: ["Edit broke the build", "修改导致构建失败", "Una edición rompió la compilación"],
  stale_file_view: ["Edited a file it had not reread", "未重新读取就修改文件", "Editó un archivo sin releerlo"],
  peer_edit_conflict: ["Another agent changed a file", "其他智能体改动了文件", "Otro agente cambió un archivo"],
  test_stuck: ["Test is stuck", "测试卡住", "Una prueba no avanza"],
  tool_loop: ["Tool calls in a loop", "工具调用陷入循环", "Llamadas en bucle"],
  human_modified_during_session: [
    "The user changed files",
    "用户改动了文件",
    "El usuario cambió archivos",
  ],
  context_pressure: ["Context is nearly full", "上下文将满", "El contexto está casi lleno"],
});
