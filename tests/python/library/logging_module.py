import io
import logging
import sys

logging.basicConfig(stream=sys.stdout, level="INFO", format="%(levelname)-8s %(name)s %(funcName)s:%(lineno)d %(message)s")
leaf, app = logging.getLogger("app.db.pool"), logging.getLogger("app")
logging.debug("hidden")
logging.info("%d rows", 3)
leaf.warning("%(user)s left", {"user": "a"})
app.setLevel(logging.ERROR)
leaf.warning("hidden")
print(leaf, leaf.parent, logging.root, app.getChild("db.pool") is leaf, leaf.isEnabledFor(40), logging.getLevelName(5), logging.getLevelName("WARN"), logging.getLevelNamesMapping())


def work():
    leaf.critical("here")
    leaf.error("caller", stacklevel=2)
    logging.LoggerAdapter(leaf, {"job": 1}).error("adapted", exc_info=KeyError("k"))


work()
captured = io.StringIO()
handler = logging.StreamHandler(captured)
handler.setFormatter(logging.Formatter("{levelno} {job} {message}", style="{", defaults={"job": "-"}))
handler.addFilter(lambda record: "secret" not in record.getMessage())
app.addHandler(handler)
app.propagate = False
leaf.error("one", extra={"job": 7})
leaf.error("secret")
leaf.log(45, "two")
logging.disable()
leaf.critical("hidden")
logging.disable(logging.NOTSET)
print(repr(captured.getvalue()), handler, logging.Filter("app").filter(logging.makeLogRecord({"name": "apple"})))
record = logging.makeLogRecord({"msg": "m", "created": 86400.25, "msecs": 250.0})
formatter = logging.Formatter("$asctime $message", style="$")
formatter.converter = __import__("time").gmtime
print(formatter.format(record), list(vars(record)))
for action in (lambda: app.setLevel("LOUD"), lambda: app.error("x", extra={"name": 1}), lambda: logging.Formatter("{message}")):
    try:
        action()
    except Exception as error:
        print(repr(error))

import logging.config
import os

logging.config.dictConfig({
    "version": 1,
    "formatters": {"short": {"format": "%(name)s|%(message)s"}},
    "handlers": {
        "console": {"class": "logging.StreamHandler", "stream": "ext://sys.stdout", "formatter": "short", "level": "WARNING"},
        "file": {"class": "logging.handlers.RotatingFileHandler", "filename": "job.log", "maxBytes": 20, "backupCount": 2},
    },
    "loggers": {"job": {"level": "DEBUG", "handlers": ["file"]}},
    "root": {"handlers": ["console"]},
})
for step in range(9):
    logging.getLogger("job").log(step * 5, "step %d", step)
logging.shutdown()
for name in sorted(name for name in os.listdir() if name.startswith("job.log")):
    with open(name) as file:
        print(name, file.read().splitlines(), leaf.disabled)
    os.remove(name)

import logging.handlers
import queue

records = queue.Queue()
queued = logging.getLogger("queued")
queued.addHandler(logging.handlers.QueueHandler(records))
queued.handlers[0].name = "line"
queued.propagate = False
queued.error("%d left", 2)
print(records.get().msg, queued.findCaller()[2], logging.getHandlerByName("line"), logging.getHandlerByName("console"))
print(logging.StreamHandler[int], logging.LoggerAdapter[logging.Logger])
