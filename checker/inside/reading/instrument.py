"""Add the calls to `hooks` through which a program reports on itself. Its logic and lines stay as pasted."""

import ast
from collections.abc import Iterator
from typing import Any

from checker.inside.reading.branches import is_condition, is_guard, subject_of, way_onward
from checker.inside.reading.outline import Function, Loop, Outline, name_of, span

HOOKS = "__lab__"
_HELD = "__lab_held__"
_MESSAGE_KEYS = {"content", "messages", "role", "type", "tool_use_id"}
_FIELDS = ("content", "tool_use_id")
_DUMPERS = ("model_dump", "to_dict", "to_param")
_MESSAGE_MAKERS = ("dict", "MessageParam", "ToolResultBlockParam", "BetaMessageParam", "BetaToolResultBlockParam")


def _at(node: ast.AST) -> dict[str, Any]:
    return {field: getattr(node, field) for field in ("lineno", "col_offset", "end_lineno", "end_col_offset")}


def _start_of(node: ast.stmt | ast.expr | ast.pattern) -> dict[str, Any]:
    return {"lineno": node.lineno, "end_lineno": node.lineno, "col_offset": 0, "end_col_offset": 0}


def _hook(name: str, near: Any, *arguments: Any) -> ast.Call:
    at = _start_of(near)
    values = [value if isinstance(value, ast.expr) else ast.Constant(value, **at) for value in arguments]
    return ast.Call(ast.Attribute(ast.Name(HOOKS, ast.Load(), **at), name, ast.Load(), **at), values, [], **at)


def _statement(name: str, near: Any, *arguments: Any) -> ast.Expr:
    return ast.Expr(_hook(name, near, *arguments), **_start_of(near))


def _try(body: list[ast.stmt], catches: ast.expr, recovery: list[ast.stmt]) -> ast.Try:
    return ast.Try(body, [ast.ExceptHandler(catches, None, recovery, **_at(catches))], [], [], **_at(body[0]))


class Instrumenter(ast.NodeTransformer):
    def __init__(self, outline: Outline) -> None:
        self._outline = outline
        self._parameters: list[str] = []
        self._yields = False
        self._predicates = {function.name for function in outline.functions}

    # Tests and loops

    def visit_If(self, node: ast.If) -> ast.If:
        onward, guard = way_onward(self._outline, node), is_guard(self._outline, node)
        node.test = self._test(node.test, onward)
        if guard:
            node.test = _hook("guard", node.test, node.test, node.lineno)
        node.body, node.orelse = self._block(node.body), self._block(node.orelse)
        return node

    def visit_IfExp(self, node: ast.IfExp) -> ast.IfExp:
        node.test, node.body, node.orelse = self._test(node.test, None), self.visit(node.body), self.visit(node.orelse)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        """One outside a test, as in `finished = reply.stop_reason != "tool_use"`."""
        subject = subject_of(node)
        self.generic_visit(node)
        return _hook("compared", node, node, (node.lineno, node.col_offset, subject)) if subject == "stop" else node

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        self.generic_visit(node)
        if node.attr == "result" and self._outline.uses_agent_sdk and isinstance(node.ctx, ast.Load):
            return _hook("compared", node, node, (node.lineno, node.col_offset, "result"))
        return node

    def visit_While(self, node: ast.While) -> list[ast.stmt]:
        node.test = self._test(node.test, self._outline.reaching.within(node))
        return self._loop(node, [])

    def visit_For(self, node: ast.For | ast.AsyncFor) -> list[ast.stmt]:
        held, node.iter = self._held(node.iter)
        return self._loop(node, held)

    def visit_AsyncFor(self, node: ast.AsyncFor) -> list[ast.stmt]:
        return self.visit_For(node)

    def visit_match_case(self, node: ast.match_case) -> ast.match_case:
        site = (node.pattern.lineno, node.pattern.lineno, 0, subject_of(node.pattern), None)
        node.guard = node.guard and self._test(node.guard, None)
        node.body = [_statement("test", node.pattern, True, site), *self._block(node.body)]
        return node

    def _test(self, test: ast.expr, onward: bool | None) -> ast.expr:
        match test:
            case ast.BoolOp():
                test.values = [self._test(value, onward) for value in test.values]
            case ast.UnaryOp(op=ast.Not()):
                test.operand = self._test(test.operand, None if onward is None else not onward)
            case _:
                # A helper's own test is the one to change.
                asks_a_helper = isinstance(test, ast.Call) and name_of(test.func) in self._predicates
                subject = "flag" if asks_a_helper else subject_of(test)
                site = (test.lineno, test.end_lineno, test.col_offset, subject, onward)
                visited = self.generic_visit(test) if isinstance(test, ast.Compare) else self.visit(test)
                return _hook("test", test, visited, site)
        return test

    def _loop(self, node: Loop, before: list[ast.stmt]) -> list[ast.stmt]:
        node.body, node.orelse = self._block(node.body), self._block(node.orelse)
        if isinstance(node, ast.While) and self._outline.reaching.within(node):
            node.body.insert(0, _statement("lap", node))
        return [*before, _statement("enters", node, node.lineno, span(node).stop), node]

    def _block(self, statements: list[ast.stmt]) -> list[ast.stmt]:
        block: list[ast.stmt] = []
        for visited in map(self.visit, statements):
            block += visited if isinstance(visited, list) else [visited]
        return block

    # Functions

    def visit_FunctionDef(self, node: Function) -> ast.stmt:
        outer = self._parameters, self._yields
        self._parameters, self._yields = _parameter_names(node.args), False
        docstring = node.body[: ast.get_docstring(node, clean=False) is not None]
        body = node.body[len(docstring) :]
        own_try = next((statement for statement in body if _catches_everything(statement)), None)
        site = (node.name, node.lineno, own_try is not None, _error_it_raises(node))
        arguments = self._arguments(node)
        body = self._stub(node, arguments) if _is_stub(body) else self._block(body) or [ast.Pass(**_start_of(node))]
        if isinstance(own_try, ast.Try):
            own_try.body.insert(0, _statement("tries", own_try.body[0]))
        if not self._yields:
            entering = _statement("called", body[0], site, arguments)
            rescue = ast.Return(_hook("rescued", node), **_start_of(node))
            body = [_try([entering, *body], _hook("escaping", node), [rescue])]
        node.body = docstring + body
        self._parameters, self._yields = outer
        return (
            self._excusable(node, [ast.Name(node.name, ast.Store(), **_start_of(node))])
            if node.decorator_list
            else node
        )

    def visit_AsyncFunctionDef(self, node: ast.AsyncFunctionDef) -> ast.stmt:
        return self.visit_FunctionDef(node)

    def visit_Lambda(self, node: ast.Lambda) -> ast.Lambda:
        entering = _hook("called", node, ("lambda", node.lineno, False, None), self._arguments(node))
        body = ast.BoolOp(ast.Or(), [entering, self.visit(node.body)], **_at(node))
        node.body = _hook("returns", node, body)
        return node

    def visit_Return(self, node: ast.Return) -> ast.stmt:
        if node.value is None:
            return node
        node.value = _hook("returns", node, self._value(node.value))
        recovery = ast.Return(_hook("returns", node, _hook("excused", node, "result")), **_start_of(node))
        return _try([node], self._excuse(node), [recovery])

    def visit_Yield(self, node: ast.Yield) -> ast.Yield:
        self._yields = True
        node.value = node.value and _hook("returns", node, self.visit(node.value))
        return node

    def visit_YieldFrom(self, node: ast.YieldFrom) -> ast.AST:
        self._yields = True
        return self.generic_visit(node)

    def _arguments(self, node: Function | ast.Lambda) -> ast.Dict:
        at, names = _start_of(node), _parameter_names(node.args)
        return ast.Dict(
            [ast.Constant(name, **at) for name in names], [ast.Name(n, ast.Load(), **at) for n in names], **at
        )

    def _stub(self, node: Function, arguments: ast.Dict) -> list[ast.stmt]:
        result = _hook("returns", node, _hook("left_out", node, node.name, arguments))
        return [ast.Return(result, **_start_of(node))]

    # Exceptions

    def visit_Try(self, node: ast.Try) -> ast.AST:
        hides_the_loop = self._outline.reaching.within(*node.body) or len(node.body) > 1
        self.generic_visit(node)
        for handler in node.handlers:
            caught = handler.type or ast.Constant(None, **_start_of(node))
            handler.type = _hook("catching", handler, caught, hides_the_loop)
        return node

    def visit_Raise(self, node: ast.Raise) -> ast.Raise:
        node.exc = node.exc and _hook("raising", node, self.visit(node.exc))
        return node

    # Statements that may fail for want of something that the paste's own machine has

    def visit_Assign(self, node: ast.Assign) -> ast.stmt:
        node.value = self._value(node.value)
        if isinstance(target := node.targets[0], ast.Subscript) and name_of(target) in _FIELDS:
            target.value = _hook("amends", node, target.value, _FIELDS.index(name_of(target)) + 1, node.lineno)
        return node if isinstance(node.value, ast.Constant) else self._excusable(node, node.targets)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.stmt:
        if node.value is None:
            return node
        node.value = self.visit(node.value)
        return self._excusable(node, [node.target])

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.stmt:
        node.value = self.visit(node.value)
        return self._excusable(node, [])

    def visit_Expr(self, node: ast.Expr) -> ast.stmt:
        node.value = self.visit(node.value)
        return node if isinstance(node.value, ast.Constant) else self._excusable(node, [])

    def visit_Delete(self, node: ast.Delete) -> ast.stmt:
        for target in node.targets:
            if isinstance(target, ast.Subscript):
                target.value = _hook("rebuilt", node, target.value, node.lineno)
        return node

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> ast.stmt | list[ast.stmt]:
        """Split up, so that one missing name does not take the others with it."""
        if isinstance(node, ast.ImportFrom) and node.module == "__future__":
            return node
        imports: list[ast.stmt] = []
        for alias in node.names:
            single = type(node)(**{**vars(node), "names": [alias]})
            bound = ast.Name(alias.asname or alias.name.partition(".")[0], ast.Store(), **_at(node))
            imports.append(self._excusable(single, [] if alias.name == "*" else [bound]))
        return imports

    def visit_ImportFrom(self, node: ast.ImportFrom) -> ast.stmt | list[ast.stmt]:
        return self.visit_Import(node)

    def visit_ClassDef(self, node: ast.ClassDef) -> ast.stmt:
        node.body = self._block(node.body)
        return self._excusable(node, [ast.Name(node.name, ast.Store(), **_start_of(node))])

    def visit_With(self, node: ast.With | ast.AsyncWith) -> list[ast.stmt]:
        held, node.items[0].context_expr = self._held(node.items[0].context_expr)
        node.body = self._block(node.body)
        return [*held, node]

    def visit_AsyncWith(self, node: ast.AsyncWith) -> list[ast.stmt]:
        return self.visit_With(node)

    def _held(self, value: ast.expr) -> tuple[list[ast.stmt], ast.expr]:
        """Move a call out of a `with` or `for` line, into a statement that can be excused."""
        if not isinstance(value, ast.Call):
            return [], self.visit(value)
        target = ast.Name(_HELD, ast.Store(), **_at(value))
        assignment = ast.Assign([target], self.visit(value), **_at(value))
        return [self._excusable(assignment, [target])], ast.Name(_HELD, ast.Load(), **_at(value))

    def _excusable(self, node: ast.stmt, targets: list[ast.expr]) -> ast.stmt:
        name = name_of(targets[0]).strip("_") if targets else ""
        stand_in = _hook("excused", node, "result" if name in ("", "lab_held") else name)
        recovery = (
            ast.Assign(targets, stand_in, **_start_of(node)) if targets else ast.Expr(stand_in, **_start_of(node))
        )
        return _try([node], self._excuse(node), [recovery])

    def _excuse(self, node: ast.stmt) -> ast.Call:
        sends = self._outline.sending.within(node) and not isinstance(node, Function | ast.ClassDef)
        return _hook("excusable", node, node.lineno, span(node).stop, sends)

    # Messages and placeholders

    def visit_Dict(self, node: ast.Dict) -> ast.expr:
        fields = _fields(node)
        self.generic_visit(node)
        node.values = [self._filled(value) if _is_ellipsis(value) else value for value in node.values]
        return self._tracked(node, fields)

    def visit_Call(self, node: ast.Call) -> ast.expr:
        fields: dict[Any, ast.expr] = {keyword.arg: keyword.value for keyword in node.keywords}
        self.generic_visit(node)
        if isinstance(node.func, ast.Attribute) and node.func.attr == "update" and "content" in fields:
            node.func.value = _hook("amends", node, node.func.value, 1, node.lineno)
        if self._outline.sending.within(node.func):
            node.args = [argument for argument in node.args if not _is_ellipsis(argument)]
            for keyword in node.keywords:
                value = keyword.value
                keyword.value = self._filled(value) if _is_ellipsis(value) else _watched_for_trimming(value)
        if name_of(node.func) == "append" and len(node.args) == 1 and not isinstance(node.args[0], ast.Starred):
            node.args = [_hook("kept", node, node.args[0], node.lineno)]
        elif name_of(node.func) in _DUMPERS:
            return _hook("kept", node, node, node.lineno)
        return self._tracked(node, fields) if name_of(node.func) in _MESSAGE_MAKERS else node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        fields = _fields(node.right) if isinstance(node.op, ast.BitOr) and isinstance(node.right, ast.Dict) else {}
        self.generic_visit(node)
        return self._tracked(node, fields)

    def visit_List(self, node: ast.List) -> ast.List:
        node.elts = [self._filled(element) for element in node.elts]
        return node

    def _value(self, value: ast.expr) -> ast.expr:
        """One that is assigned or returned."""
        site = (value.lineno, -value.col_offset, subject_of(value)) if is_condition(value) else None
        visited = _watched_for_trimming(self._filled(value))
        return _hook("compared", value, visited, site) if site else visited

    def _filled(self, value: ast.expr) -> ast.expr:
        filled: ast.expr = _hook("placeholder", value) if _is_ellipsis(value) else self.visit(value)
        return filled

    def _tracked(self, node: ast.expr, fields: dict[Any, ast.expr]) -> ast.expr:
        if _MESSAGE_KEYS.isdisjoint(fields):
            return node
        # In a helper such as `add_user_message(content)`, the line to change is the caller's.
        content = fields.get("content")
        for_caller = "role" in fields and isinstance(content, ast.Name) and content.id in self._parameters
        lines = tuple(fields[key].lineno if key in fields else None for key in _FIELDS)
        return _hook("built", node, node, (node.lineno, *lines), for_caller)


def _fields(display: ast.Dict) -> dict[Any, ast.expr]:
    pairs = zip(display.keys, display.values, strict=True)
    return {key.value: value for key, value in pairs if isinstance(key, ast.Constant)}


def _parameter_names(signature: ast.arguments) -> list[str]:
    parameters = (*signature.posonlyargs, *signature.args, signature.vararg, *signature.kwonlyargs, signature.kwarg)
    return [parameter.arg for parameter in parameters if parameter and parameter.arg not in ("self", "cls")]


def _is_ellipsis(node: ast.expr) -> bool:
    if isinstance(node, ast.Set) and len(node.elts) == 1:
        node = node.elts[0]
    return isinstance(node, ast.Constant) and node.value is ...


def _watched_for_trimming(value: ast.expr) -> ast.expr:
    match value:
        case ast.List() | ast.ListComp() | ast.BinOp(op=ast.Add()) | ast.Subscript(slice=ast.Slice()):
            return _hook("rebuilt", value, value, value.lineno)
    return value


def _is_stub(body: list[ast.stmt]) -> bool:
    return len(body) == 1 and isinstance(body[0], ast.Expr) and _is_ellipsis(body[0].value)


def _catches_everything(statement: ast.stmt) -> bool:
    handlers = statement.handlers if isinstance(statement, ast.Try) else []
    return any(handler.type is None or name_of(handler.type) in ("Exception", "BaseException") for handler in handlers)


def _error_it_raises(function: Function) -> str | None:
    """The class with which a tool reports failure, so that a made-up failure looks like its own."""
    for statement in _statements(function.body):
        match statement:
            case ast.Raise(exc=ast.Call(func=ast.Name(id=name), args=[_], keywords=[])):
                return name
    return None


def _statements(block: list[Any]) -> Iterator[ast.AST]:
    for statement in block:
        yield statement
        for field in ("body", "orelse", "handlers"):
            yield from _statements(getattr(statement, field, []))
