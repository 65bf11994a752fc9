import fnmatch

NAMES = ["a.txt", "A.TXT", "b.csv", "ab", "]", "-", "[", "a\nb", "dir/a.txt", "^", ""]
for pattern in ("*.txt", "?.*", "[a-b]*", "[!a-z]*", "[]]", "[a-]", "[", "[z-a]", "[^a]", "a**b", "*a*.*t", ""):
    print(pattern, fnmatch.translate(pattern), fnmatch.filter(NAMES, pattern))
print(fnmatch.fnmatch(b"a.py", b"*.py"), fnmatch.fnmatchcase("A", "a"))
