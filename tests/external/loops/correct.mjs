import { answer, callsIn, client, question, settings, textOf } from "./shop.mjs";

async function run() {
  const messages = question();
  for (let round = 0; round < 25; round++) {
    const reply = await client.messages.create({ ...settings, messages });
    if (reply.stop_reason === "end_turn") return textOf(reply);
    if (!["tool_use", "pause_turn"].includes(reply.stop_reason)) throw new Error(`Unfinished: ${reply.stop_reason}`);
    messages.push({ role: "assistant", content: reply.content });
    if (reply.stop_reason === "tool_use") messages.push({ role: "user", content: callsIn(reply).map(answer) });
  }
  throw new Error("Gave up after 25 rounds");
}

console.log(await run());
