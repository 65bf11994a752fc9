import platform


print(platform.python_version().rpartition(".")[0], platform.python_version_tuple()[:2], platform.machine() in platform.platform())
