import __future__
import keyword
import types


def fails(action, *args, **kwargs):
    try:
        print("no error:", action(*args, **kwargs))
    except Exception as error:
        print(f"{type(error).__name__}: {error}")


for name in "FunctionType GeneratorType CoroutineType AsyncGeneratorType MethodType ModuleType NoneType TracebackType UnionType GenericAlias CodeType BuiltinFunctionType".split():
    print(name, getattr(types, name))
print(types.SimpleNamespace(a=1), types.MappingProxyType({1: 2})[1])
made = types.new_class("Made", (list[int],), {}, lambda body: body.update(size=3))
print(made.size, made.__bases__, types.get_original_bases(made))


@types.coroutine
def pause():
    return (yield "paused")


async def main():
    print(await pause())


run = main()
print(run.send(None))
fails(run.send, 5)
fails(getattr, types, "Nothing")
print(keyword.kwlist, keyword.softkwlist, keyword.iskeyword("match"), keyword.issoftkeyword("match"))
for name in __future__.all_feature_names:
    print(name, getattr(__future__, name))
