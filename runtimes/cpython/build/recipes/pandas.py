"""pandas."""

from ..framework import Context, step
from ..tools import meson, stand_ins


@step(needs=["numpy"], sources=["pandas"])
def pandas(context: Context) -> None:
    meson.build(context, context.source("pandas"), env=stand_ins.environment(context))
