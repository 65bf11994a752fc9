import configparser
import sys


def show(function, *args, **kwargs):
    try:
        print(repr(function(*args, **kwargs)))
    except Exception as error:
        print(type(error).__name__, error)


TEXT = """
[DEFAULT]
root = /srv
Retries: 3
; a comment
[app]
path = %(root)s/app 100%%
hosts =
    one
    # skipped

    two

debug = Yes ; not a comment
loop = %(loop)s
lost = %(nowhere)s
rate = 5%
[db main]
url = a=b:c
on = off
"""
config = configparser.ConfigParser(converters={"list": str.split})
config.read_string(TEXT)
app = config["app"]
print(config.sections(), list(config), list(app), len(app), app, "ROOT" in app, config.items("db main"), dict(config["db main"]))
print(app.getint("retries"), app.getfloat("none", 1.5), app.getlist("hosts"), config.getboolean("db main", "on"), app.get("none"))
for option in ["path", "hosts", "debug", "loop", "lost", "rate", "none"]:
    show(config.get, "app", option)
show(config.get, "app", "path", vars={"root": 1})
show(config.get, "none", "path")
show(config.getint, "none", "path", fallback=2)
show(app.getboolean, "debug")
show(app.__getitem__, "none")
show(app.__setitem__, "n", 1)
show(config.set, "app", "n", "%(root)s 5%")
show(config.add_section, "app")
config["new"] = {"Count": 1}
print(config.remove_option("app", "loop"), config.remove_section("db main"), config.remove_section("db main"))
config.write(sys.stdout)
for text in ["a = 1", "[s]\n[s]", "[s]\na=1\nA=2", "[s]\nword\n=1\n"]:
    show(configparser.ConfigParser().read_string, text)

config = configparser.ConfigParser(interpolation=configparser.ExtendedInterpolation(), allow_no_value=True, inline_comment_prefixes="#")
config.optionxform = str
with open("a.ini", "w") as file:
    file.write("[a]\nX = 1 # one\nY = ${X}#$$\n[b]\nZ = ${a:Y}\nbare\n")
print(config.read(["a.ini", "none.ini"]), {name: dict(section) for name, section in config.items()})
config.write(sys.stdout, space_around_delimiters=False)
__import__("os").remove("a.ini")
