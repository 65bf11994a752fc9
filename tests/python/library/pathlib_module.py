import copy
import os
from pathlib import Path, PurePath, PurePosixPath, PureWindowsPath


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


for kind, texts in [
    (PurePath, ["", "/", "//a", "///a//b/", "a/./b/../c.tar.gz", ".rc", "a.", "..", "/x/.a.b"]),
    (PureWindowsPath, ["C:/a\\b.txt", "c:a", "\\a", "//host/share/x", "//host/share", "a/b", "//?/C:/x"]),
]:
    for text in texts:
        p = kind(text)
        print(repr(p), p, p.parts, [p.drive, p.root, p.name, p.stem, p.suffix], p.suffixes, list(p.parents), p.is_absolute())
        show(lambda: (p / "k", p / "/k", "k" / p, p / "D:k"), lambda: p.with_suffix(".md"), lambda: p.with_stem("s"), p.as_uri)
p = PurePosixPath("/srv/data/report.csv")
show(lambda: p.relative_to("/srv"), lambda: p.relative_to("/etc"), lambda: p.relative_to("/srv/x/y", walk_up=True))
show(lambda: p.relative_to("a", walk_up=True), lambda: p.with_name("a/b"), lambda: p.with_suffix("md"), lambda: p / 1)
show(lambda: Path(None), lambda: p.parents[3], lambda: p.parents[-1], lambda: p.parents, lambda: p < "a", lambda: copy.deepcopy(p))
for pattern in ["*.csv", "data/*", "/*/*/*", "/*.csv", "**/*.csv", "/srv/**", "*.CSV", "**", "r?port.[a-c]sv", "*/*/*/*"]:
    print(pattern, p.match(pattern), p.full_match(pattern))
print(sorted(map(Path, ["a-b", "a/b", "a", "B"])), Path("a") == PurePath("a/"), len({Path("a"), Path("./a")}), f"{p}")
print(PureWindowsPath("A") == PureWindowsPath("a"), PureWindowsPath("a") == p, isinstance(p, os.PathLike), Path)

root = Path("t")
for name in ["a.txt", ".hidden", "d/b.txt", "d/e/c.csv"]:
    (root / name).parent.mkdir(parents=True, exist_ok=True)
    (root / name).write_text(name + "é\n", encoding="utf-8")
for pattern in ["*", "*.txt", "*/", "**", "**/", "**/*.txt", "d/*/*", "d/b.txt", "no/*", "d/../*.txt", "**/e/**"]:
    print(pattern, sorted(map(str, root.glob(pattern))), sorted(map(str, root.rglob(pattern))))
print(sorted(root.iterdir()), [(f, d, sorted(n)) for f, d, n in root.walk()], list(Path().glob("t/*.txt")))
f = root / "a.txt"
show(f.read_text, f.read_bytes, lambda: f.stat().st_size, f.is_file, f.is_dir, lambda: f.write_text(b""), f.mkdir, f.iterdir)
show(lambda: f.touch(exist_ok=False), lambda: f.rename(root / "z.txt"), f.exists, f.unlink, f.read_text, f.touch, f.read_text)
show(root.rmdir, Path("u/v").mkdir, lambda: root.glob(""), lambda: root.glob("/a"), lambda: Path("no").unlink(missing_ok=True))
print(Path("t/d/../a.txt").resolve().relative_to(Path.cwd()), f.absolute().is_absolute(), f.open().name, open(f).name)


class Tagged(Path):
    def shout(self):
        return self.name.upper()


print(repr(Tagged("a") / "b"), (Tagged("a/b").parent / "c").shout())
