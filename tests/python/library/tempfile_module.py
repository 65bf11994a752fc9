import os
import tempfile


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


with tempfile.TemporaryDirectory(prefix="p_") as folder:
    print(os.path.basename(folder)[:2], len(os.path.basename(folder)), os.path.dirname(folder) == tempfile.gettempdir())
    with tempfile.NamedTemporaryFile("w+", suffix=".txt", dir=folder) as f:
        print("one\ntwo", file=f, flush=True)
        f.seek(0)
        print(f.name[-4:], list(f), repr(open(f.name).read()))
    print(os.listdir(folder), f.closed)
    with tempfile.NamedTemporaryFile(dir=folder, delete=False) as f:
        f.write(b"kept")
    os.replace(f.name, os.path.join(folder, "final"))
    descriptor, path = tempfile.mkstemp(dir=folder)
    with os.fdopen(descriptor, "w") as f:
        f.write("made")
    print(open(path).read(), len(os.listdir(folder)), os.listdir(tempfile.mkdtemp(dir=folder)))
print(os.path.exists(folder))
for make in (tempfile.TemporaryFile, tempfile.SpooledTemporaryFile):
    with make() as f:
        show(lambda: f.write(b"abc"), lambda: f.seek(1), f.read)
