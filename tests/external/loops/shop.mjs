// What the loops beside this file share: a client, two tools, and a way to run them.
import Anthropic from "@anthropic-ai/sdk";

export const client = new Anthropic();

const byOrder = { type: "object", properties: { order_id: { type: "string" } }, required: ["order_id"] };
export const settings = {
  model: "claude-sonnet-5",
  max_tokens: 1024,
  tools: [
    { name: "get_order", description: "Look up an order", input_schema: byOrder },
    { name: "get_delivery", description: "Look up a delivery", input_schema: byOrder },
  ],
};
export const question = () => [{ role: "user", content: "Where is my order?" }];

export const functions = {
  get_order: ({ order_id }) => `Order ${order_id.toUpperCase()} is paid`,
  get_delivery: ({ order_id }) => `Order ${order_id.toUpperCase()} is on its way`,
};

export function answer(call) {
  const result = { type: "tool_result", tool_use_id: call.id };
  try {
    return { ...result, content: functions[call.name](call.input) };
  } catch (error) {
    return { ...result, content: String(error), is_error: true };
  }
}

export const callsIn = (reply) => reply.content.filter((block) => block.type === "tool_use");
export const textOf = (reply) => reply.content.map((block) => block.text ?? "").join("");
