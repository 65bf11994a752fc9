import errno
import os
import os.path
import stat
from os.path import join


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


for path in ["", "/", "//a", "///a//b/", "a/./b/../c.tar.gz", "../..", "/..", ".rc", "a.b/c", "..x.", b"a/b.c"]:
    names = "split splitext splitroot normpath basename dirname isabs".split()
    print([getattr(os.path, name)(path) for name in names], join(path, path))
show(lambda: join("a", 1), lambda: join(None), lambda: join("a", b"b"), lambda: join("a", "", "/b", "c", ""))
show(lambda: os.path.relpath("/a/b", "/a/c/d"), lambda: os.path.relpath("a"), lambda: os.path.commonprefix(["abc", "abd"]))
show(lambda: os.path.commonpath(["/a/b/c", "/a/b//d"]), lambda: os.path.commonpath(["/a", "a"]), lambda: os.fspath(1))

os.makedirs("t/a/b")
os.makedirs("t/c/", exist_ok=True)
for name in ["t/x.txt", "t/a/y.txt", "t/a/b/z.txt"]:
    open(name, "w").write(name)
show(lambda: os.makedirs("t/a"), lambda: os.makedirs("t/x.txt", exist_ok=True), lambda: os.makedirs("t/x.txt/d"))
show(lambda: os.mkdir("u/v"), lambda: os.rmdir("t"), lambda: os.remove("t"), lambda: os.remove("no"), lambda: os.makedirs(""))
show(lambda: os.listdir("t/x.txt"), lambda: os.rename("no", "other"), lambda: os.stat(None), lambda: os.chdir("t/x.txt"))
print(sorted(os.listdir("t")), os.path.getsize("t/x.txt"), [os.path.isdir(p) for p in ("t", "t/x.txt", "no", "")])
for folder, folders, files in os.walk("t"):
    folders[:] = sorted(name for name in folders if name != "b")
    print(folder, folders, files)
print([folder for folder, _, _ in os.walk("t/a", topdown=False)], list(os.walk("no", onerror=print)))
with os.scandir("t") as entries:
    for entry in sorted(entries, key=lambda entry: entry.name):
        print(entry, entry.path, entry.is_dir(), entry.is_file(), isinstance(entry, os.PathLike))
status = os.stat("t/x.txt")
print(status.st_size, status[stat.ST_SIZE], stat.S_ISREG(status.st_mode), type(status), type(status.st_mtime))
print(os.path.samefile("t/x.txt", "t/a/../x.txt"), os.access("t/x.txt", os.R_OK | os.W_OK), os.access("no", os.F_OK))

start = os.getcwd()
os.chdir("t/a")
print(os.path.relpath(os.getcwd(), start), open("y.txt").read(), os.path.realpath("b/..") == os.getcwd())
os.chdir(start)
os.replace("t/x.txt", "t/a/y.txt")
os.renames("t/a/b/z.txt", "n/m/z.txt")
os.remove("n/m/z.txt")
os.removedirs("n/m")
print(open("t/a/y.txt").read(), os.listdir("t/a"), os.path.exists("n"))

descriptor = os.open("d.bin", os.O_RDWR | os.O_CREAT | os.O_EXCL)
print(os.write(descriptor, b"abcdef"), os.lseek(descriptor, 2, os.SEEK_SET), os.read(descriptor, 2), os.fstat(descriptor).st_size)
with os.fdopen(descriptor, "r+") as f:
    print(f.read(), os.fsync(f.fileno()))
show(lambda: os.close(descriptor))

os.environ["FRUIT"] = "fig"
print(os.getenv("FRUIT"), os.path.expandvars("$FRUIT ${FRUIT}s $NO_SUCH"), os.environ.pop("FRUIT"), os.getenv("FRUIT", 1))
show(lambda: os.environ["FRUIT"], lambda: os.environ.update(A=1), lambda: os.nothing, lambda: len(os.urandom(70000)))
print(os.name, os.sep, repr(os.linesep), os.strerror(errno.ENOENT), errno.errorcode[17], errno.ENOTEMPTY, errno.ETIMEDOUT)
print([stat.filemode(mode) for mode in (0o100644, 0o41777, 0o124711)], stat.S_IMODE(0o100644), stat.S_IRGRP)
