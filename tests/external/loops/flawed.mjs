// The correct loop with the one flaw that is named on the command line.
import { answer, callsIn, client, functions, question, settings, textOf } from "./shop.mjs";

const flaw = process.argv[2];
const bare = (call) => ({ type: "tool_result", tool_use_id: call.id, content: functions[call.name](call.input) });
const messages = question();
const cap = { "cap-as-stop": 2, careless: Infinity }[flaw] ?? 25;

for (let round = 0; ; round++) {
  if (round === cap) throw new Error("Too many rounds");
  const reply = await client.messages.stream({ ...settings, messages }).finalMessage();
  const text = textOf(reply);
  const early = flaw === "stops-on-text" && /done|complete/i.test(text);
  if (early || reply.stop_reason !== "tool_use") {
    if (flaw !== "careless" && !early && reply.stop_reason !== "end_turn") throw new Error(reply.stop_reason);
    console.log(text);
    break;
  }
  const results = callsIn(reply).map(flaw === "careless" ? bare : answer);
  messages.push({ role: "assistant", content: reply.content });
  if (flaw === "split-results") messages.push(...results.map((result) => ({ role: "user", content: [result] })));
  else messages.push({ role: "user", content: results });
}
