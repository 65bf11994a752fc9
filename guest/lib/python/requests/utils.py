from urllib.parse import quote, unquote, urlparse  # noqa: F401
