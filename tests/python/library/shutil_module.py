import os
import shutil
from pathlib import Path


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


def tree(folder):
    return sorted(str(path.relative_to(folder)) for path in Path(folder).rglob("*"))


os.makedirs("s/d/empty")
for name in ["s/a.txt", "s/b.log", "s/d/c.txt"]:
    Path(name).write_text(name)
show(lambda: shutil.copy("s/a.txt", "s/d"), lambda: shutil.copy2(Path("s/a.txt"), Path("e.txt")), Path("e.txt").read_text)
show(lambda: shutil.copyfile("e.txt", "./e.txt"), lambda: shutil.copy("no", "x"), lambda: shutil.copyfile("s", "x"))
show(lambda: shutil.copytree("s", "c", ignore=shutil.ignore_patterns("*.log")), lambda: tree("c"))
show(lambda: shutil.copytree("s", "c"), lambda: shutil.copytree("s", "c", dirs_exist_ok=True), lambda: tree("c"))
show(lambda: shutil.move("e.txt", "c"), lambda: shutil.move("s/a.txt", "c"), lambda: shutil.move("c", "c/d"))
show(lambda: shutil.move("c/d", "new/place"), lambda: shutil.move("no", "x"), lambda: tree("new"))
print(shutil.make_archive("packed", "zip", "s") == os.path.abspath("packed.zip"))
shutil.unpack_archive("packed.zip", "unpacked")
print(tree("unpacked"))
show(lambda: shutil.rmtree("c"), lambda: shutil.rmtree("c"), lambda: shutil.rmtree("c", ignore_errors=True))
shutil.rmtree("c", onexc=lambda action, path, error: print(path, type(error)))
