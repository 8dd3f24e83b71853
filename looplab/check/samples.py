"""The samples on /check: one correct loop, and the same loop with one mistake planted in it."""

from dataclasses import dataclass

_LOOP = '''\
import anthropic

client = anthropic.Anthropic()


def get_order(order_id):
    """Look up where an order is."""
    return f"Order {order_id} has shipped."


def get_refund(order_id):
    """Look up the refund that is due on an order."""
    return f"No refund is due on {order_id}."


HANDLERS = {"get_order": get_order, "get_refund": get_refund}
SCHEMA = {
    "type": "object",
    "properties": {"order_id": {"type": "string"}},
    "required": ["order_id"],
}
TOOLS = [
    {"name": name, "description": f.__doc__, "input_schema": SCHEMA}
    for name, f in HANDLERS.items()
]


def run_tool(call):
    result = {"type": "tool_result", "tool_use_id": call.id}
    try:
        result["content"] = HANDLERS[call.name](**call.input)
    except Exception as error:
        result.update(content=repr(error), is_error=True)
    return result


def run_agent(question):
    messages = [{"role": "user", "content": question}]
    for _ in range(20):
        reply = client.messages.create(
            model="claude-sonnet-5", max_tokens=1024,
            tools=TOOLS, messages=messages,
        )
        blocks = reply.content
        messages.append({"role": "assistant", "content": blocks})
        text = "".join(b.text for b in blocks if b.type == "text")
        if reply.stop_reason == "end_turn":
            return text
        if reply.stop_reason == "pause_turn":
            continue
        if reply.stop_reason != "tool_use":
            raise RuntimeError(f"Stopped: {reply.stop_reason}")
        calls = [b for b in blocks if b.type == "tool_use"]
        results = [run_tool(call) for call in calls]
        messages.append({"role": "user", "content": results})
    raise RuntimeError("No answer after 20 requests")


try:
    print(run_agent("Where is my order, and is a refund due?"))
except anthropic.APIError as error:
    print(f"Claude could not be reached: {error}")
'''


@dataclass(frozen=True)
class Sample:
    label: str
    code: str


def _planted(label: str, *edits: tuple[str, str]) -> Sample:
    code = _LOOP
    for right, wrong in edits:
        code = code.replace(right, wrong)
    return Sample(label, code)


CORRECT = "correct"
SAMPLES = {
    "split-results": _planted(
        "Split results",
        ("results = [run_tool(call) for call in calls]\n", "for result in map(run_tool, calls):\n    "),
        ('"content": results', '"content": [result]'),
    ),
    "stops-on-text": _planted("Stops on “done”", ('== "end_turn"', '== "end_turn" or "done" in text.lower()')),
    "wrong-tool-use-id": _planted("Wrong id", ("call.id", "call.name")),
    "truncation-as-success": _planted("Cut-off answer", ('== "end_turn"', 'in ("end_turn", "max_tokens")')),
    "no-cap": _planted(
        "No cap",
        ("for _ in range(20)", "while True"),
        ('    raise RuntimeError("No answer after 20 requests")\n', ""),
    ),
    CORRECT: Sample("A correct loop", _LOOP),
}
"""Each but the last is named for the one rule that it breaks."""
