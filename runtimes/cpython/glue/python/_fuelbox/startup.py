"""All that happens once, before the snapshot that every sandbox starts from."""

import builtins
import contextvars
import gc
import io
import logging
import os
import sys
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

from . import displays, figures, generators, importing, local_time, pools, program, system, threads, web

# What most programs import, besides what the packages below do.
PRELOADED = "argparse base64 csv dataclasses decimal fractions glob hashlib heapq json pathlib random shutil sqlite3"
PRELOADED += " statistics string tempfile textwrap traceback uuid zipfile zoneinfo numpy.random pandas seaborn"
# Parts of scikit-learn, in the science flavour. They and seaborn import much of SciPy.
PRELOADED_MODELS = "cluster decomposition ensemble linear_model metrics model_selection preprocessing"


def initialise() -> Callable[..., Any]:
    """Returns the function that runs a program."""
    system.install()
    threads.install()
    local_time.install()
    vars(builtins)["display"] = displays.display
    importing.install(
        {
            "asyncio": _adapt_asyncio,
            "concurrent.futures.process": system.refuse_process_pools,
            "concurrent.futures.thread": pools.adapt_executor,
            "hashlib": system.adapt_hashlib,
            "locale": system.adapt_locale,
            "matplotlib.pyplot": figures.adapt,
            "mimetypes": system.adapt_mimetypes,
            "multiprocessing.pool": pools.adapt_thread_pool,
            "multiprocessing.process": system.refuse_processes,
            "PIL.Image": displays.adapt_pillow,
            "queue": threads.adapt_queue,
            "random": system.adapt_random,
            "requests.adapters": web.adapt_requests,
            "shutil": system.adapt_shutil,
            "subprocess": system.adapt_subprocess,
            "urllib.request": web.adapt_urllib,
        }
    )
    # Apart, so that a program starts with no context variable set, such as the one for decimals.
    contextvars.Context().run(_preload)
    generators.watch(sys.modules["random"], "seed", "setstate")
    generators.watch(sys.modules["numpy.random"], "seed", "set_state")
    threads.finish()
    sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
    gc.collect()
    # A collection would otherwise visit, and so copy, every page of the snapshot.
    gc.freeze()
    return program.run


def _preload() -> None:
    _import_matplotlib()
    for name in PRELOADED.split():
        __import__(name)
    if find_spec("sklearn"):
        __import__("sklearn", fromlist=PRELOADED_MODELS.split())
    _rehearse()


def _adapt_asyncio(module: Any) -> None:
    from . import event_loop

    event_loop.install()


def _import_matplotlib() -> None:
    # It insists on a folder that it can write to, for a cache of fonts that the snapshot makes needless.
    access, os.access = os.access, lambda *args, **kwargs: True
    os.environ["MPLCONFIGDIR"] = "/runtime/site-packages/matplotlib/mpl-data"
    logging.disable(logging.WARNING)
    matplotlib = __import__("matplotlib")
    matplotlib.use("agg")
    __import__("matplotlib.pyplot")
    logging.disable(logging.NOTSET)
    os.access = access
    del os.environ["MPLCONFIGDIR"]


def _rehearse() -> None:
    """Does everyday work once, so that what it imports, compiles and caches on first use is in the snapshot."""
    pandas, pyplot = sys.modules["pandas"], sys.modules["matplotlib.pyplot"]
    table = pandas.read_csv(io.StringIO("day,kind,size\n2024-01-01,a,1.5\n2024-01-02,b,2\n"), parse_dates=["day"])
    totals = table.groupby("kind")["size"].sum()
    for shown in (table, table.describe(), totals, totals.to_numpy()):
        repr(shown)
    table.to_csv()
    totals.plot.bar(title="Sizes", legend=True)
    pyplot.figure().gca().plot([1, 2])
    for number in pyplot.get_fignums():
        pyplot.figure(number).savefig(io.BytesIO(), bbox_inches="tight")
    pyplot.close("all")
