"""Small changes to a function's source, each a slip that a student might make."""

import ast
from collections import Counter
from copy import copy
from itertools import islice

PASSES = (2, 4)  # a loop is cut short after this many
MOST_PASSES = 5000  # of all the loops in one call; a mutant that needs more is endless

OPERATORS = {
    ast.Lt: (ast.LtE, ast.Gt),
    ast.LtE: (ast.Lt, ast.GtE),
    ast.Gt: (ast.GtE, ast.Lt),
    ast.GtE: (ast.Gt, ast.LtE),
    ast.Eq: (ast.NotEq, ast.LtE, ast.GtE),
    ast.NotEq: (ast.Eq, ast.Lt, ast.Gt),
    ast.In: (ast.NotIn,),
    ast.NotIn: (ast.In,),
    ast.Add: (ast.Sub,),
    ast.Sub: (ast.Add,),
    ast.Mult: (ast.Div,),
    ast.Div: (ast.Mult, ast.FloorDiv),
    ast.FloorDiv: (ast.Mult,),
    ast.Mod: (ast.FloorDiv,),
    ast.Pow: (ast.Mult,),
    ast.MatMult: (ast.Mult,),
    ast.BitAnd: (ast.BitOr,),
    ast.BitOr: (ast.BitAnd,),
    ast.And: (ast.Or,),
    ast.Or: (ast.And,),
}
FUNCTIONS = {
    "min": ("max", "mean"),
    "max": ("min", "mean"),
    "minimum": ("maximum",),
    "maximum": ("minimum",),
    "argmin": ("argmax",),
    "argmax": ("argmin",),
    "any": ("all",),
    "all": ("any",),
    "sum": ("mean",),
    "mean": ("sum",),
    "std": ("var",),
    "var": ("std",),
    "nanmedian": ("nanmean", "median"),
    "int": ("round",),
}


def changed(node, **fields):
    node = copy(node)
    vars(node).update(fields)
    return node


def spliced(items, place, *new):
    return [*items[:place], *new, *items[place + 1 :]]


def code(template, *nodes):
    """An expression, with these nodes in the place of each {}."""
    text = template.format(*(f"({ast.unparse(node)})" for node in nodes))
    return ast.parse(text, mode="eval").body


def off_by_one(node):
    """Constants are left out here, as they are changed wherever they stand."""
    if node is None or isinstance(node, ast.Constant):
        return []
    return [code("{} + 1", node), code("{} - 1", node)]


def call_variants(call):
    match call.func:
        case ast.Attribute(value=owner, attr=name):
            for other in FUNCTIONS.get(name, ()):
                yield changed(call, func=changed(call.func, attr=other))
            is_method = ast.unparse(owner).partition(".")[0] != "np"
            subjects = [owner] if is_method else call.args[:1]
        case ast.Name(id=name):
            for other in FUNCTIONS.get(name, ()):
                yield changed(call, func=code("np.mean" if other == "mean" else other))
            subjects = call.args[:1]
        case _:
            return
    yield from (each for each in subjects if not isinstance(each, ast.Starred))
    for place, keyword in enumerate(call.keywords):
        yield changed(call, keywords=spliced(call.keywords, place))
        if keyword.arg == "keepdims":
            yield from (code(f"{{}}[:, [{k}]]", each) for each in subjects for k in (0, 1, -1))
    if name == "range":
        if len(call.args) == 1:
            yield changed(call, args=[ast.Constant(1), *call.args])
        for place, end in enumerate(call.args[:2]):
            for new in off_by_one(end):
                yield changed(call, args=spliced(call.args, place, new))


def variants(node):
    """What might stand in the place of this node."""
    match node:
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield from (code(repr(value + step)) for step in (1, -1))
        case ast.Compare(ops=ops):
            for place, op in enumerate(ops):
                for other in OPERATORS.get(type(op), ()):
                    yield changed(node, ops=spliced(ops, place, other()))
        case ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.AugAssign(op=op):
            yield from (changed(node, op=other()) for other in OPERATORS.get(type(op), ()))
            if isinstance(node, ast.BinOp):
                yield from (node.left, node.right)
            if isinstance(node, ast.AugAssign):
                yield ast.copy_location(ast.Assign([node.target], node.value), node)
        case ast.UnaryOp(operand=inner) | ast.Attribute(attr="T", value=inner):
            yield inner
        case ast.Slice():
            for end in ("lower", "upper"):
                yield from (changed(node, **{end: n}) for n in off_by_one(getattr(node, end)))
        case ast.Call():
            yield from call_variants(node)
        case ast.For():
            for passes in PASSES:
                yield changed(node, iter=code(f"islice({{}}, {passes})", node.iter))
        case ast.While():
            for passes in PASSES:
                body = [ast.If(code("not {}", node.test), [ast.Break()], []), *node.body]
                loop = ast.For(code("_"), code(f"range({passes})"), body, [])
                yield ast.copy_location(loop, node)
    if isinstance(node, ast.stmt):
        yield ast.Pass()


def headline(node):
    return ast.unparse(node).partition("\n")[0]


def rewrites(node):
    """Each copy of `node` with one change inside it, as (before, after, the copy).

    A change to a constant or a slice is described by the expression around it.
    """
    for field, value in ast.iter_fields(node):
        is_list = isinstance(value, list)
        for place, child in enumerate(value if is_list else [value]):
            if not isinstance(child, ast.AST):
                continue

            def put(new, field=field, value=value, place=place, is_list=is_list):
                return changed(node, **{field: spliced(value, place, new) if is_list else new})

            for new in variants(child):
                old_text, new_text = headline(child), headline(new)
                if isinstance(child, ast.Constant | ast.Slice):
                    old_text, new_text = headline(node), headline(put(new))
                elif isinstance(child, ast.For) and isinstance(new, ast.For):
                    old_text, new_text = headline(child.iter), headline(new.iter)
                yield old_text, new_text, put(new)
            for before, after, new in rewrites(child):
                yield before, after, put(new)


def mutants(source):
    """The source of each different mutant of one function, by a name such as `a < b → a > b`."""
    (function,) = ast.parse(source).body
    if ast.get_docstring(function):
        del function.body[0]
    found, seen, uses = {}, {ast.unparse(function)}, Counter()
    for before, after, tree in rewrites(function):
        text, name = ast.unparse(tree), f"{before} → {after}"
        if text not in seen:
            seen.add(text)
            uses[name] += 1
            found[name if uses[name] == 1 else f"{name} ({uses[name]})"] = text
    return found


def runnable(source, namespace):
    """The function that `source` defines. It raises an error where it would loop for ever."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.For | ast.While):
            node.body.insert(0, ast.Expr(code("count_pass()")))
    passes = 0

    def count_pass():
        nonlocal passes
        passes += 1
        if passes > MOST_PASSES:
            raise RuntimeError("This loop does not end.")

    scope = {**namespace, "count_pass": count_pass, "islice": islice}
    exec(ast.unparse(tree), scope)

    def function(*arguments):
        nonlocal passes
        passes = 0
        return scope[tree.body[0].name](*arguments)

    return function
