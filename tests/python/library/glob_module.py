import glob
import os


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


os.makedirs("t/d/e")
os.makedirs("t/.git2")
for name in ["t/a.txt", "t/.h.txt", "t/d/b.txt", "t/d/e/c.csv", "t/.git2/x.txt", "t/[1].txt"]:
    open(name, "w").close()
for pattern in ["t/*", "t/.*", "t/*/", "t/**", "t/**/", "**/*.txt", "./t/?.txt", "t/[a-c].*", "t/d", "t/d/", "no/**/x", "", "t//*.txt"]:
    print(repr(pattern), sorted(glob.glob(pattern)), sorted(glob.glob(pattern, recursive=True)))
print(sorted(glob.iglob("**", root_dir="t", recursive=True, include_hidden=True)), glob.glob(b"t/a*"))
show(lambda: glob.escape("t/[1].txt"), lambda: glob.glob(glob.escape("t/[1].txt")), lambda: len(glob.glob(os.path.abspath("t/*"))))
