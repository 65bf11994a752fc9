"""What the host has the guest do when it saves, loads or forks a session. Both runtimes have this package.

A snapshot of memory fits one build of the guest. So `saving` also writes the variables as records that any build can
follow, and `loading` follows them. `docs/formats.md` lists the records. They name only what is public in the library.
"""

# Of the records.
FORMAT = 1
