import { betaTool } from "@anthropic-ai/sdk/helpers/beta/json-schema";
import { client, functions, question, settings, textOf } from "./shop.mjs";

const tools = settings.tools.map(({ name, description, input_schema }) =>
  betaTool({ name, description, inputSchema: input_schema, run: functions[name] }),
);
const reply = await client.beta.messages.toolRunner({ ...settings, tools, messages: question(), max_iterations: 25 });
if (reply.stop_reason !== "end_turn") throw new Error(`Unfinished: ${reply.stop_reason}`);
console.log(textOf(reply));
