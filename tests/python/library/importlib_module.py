from importlib import import_module


def show(function, *args, **kwargs):
    try:
        print(repr(function(*args, **kwargs)))
    except Exception as error:
        print(type(error).__name__, error)


print(import_module("urllib.parse").__name__, import_module(".abc", "collections").__name__, import_module("..etree", "xml.sax").__name__)
show(import_module, "no_such_module")
show(import_module, ".abc")
