import shlex


def show(function, *args, **kwargs):
    try:
        print(repr(function(*args, **kwargs)))
    except Exception as error:
        print(type(error).__name__, error)


for text in ["a  'b c'd \"e\\\"\\n\" f\\ g ''", "k=\"v w\" #x\ny#z\nw", "'open", "end\\", ""]:
    for options in [{}, {"comments": True}, {"posix": False}]:
        show(shlex.split, text, **options)
print(shlex.join(["ls", "-l", "it's", "", "é", "a=b,c/d", "$x"]))
