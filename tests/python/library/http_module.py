import io
from http import HTTPMethod, HTTPStatus
from urllib.error import HTTPError, URLError
from urllib.request import Request

print([(name, int(status), status.phrase) for name, status in HTTPStatus.__members__.items()])
print(repr(HTTPStatus(404)), HTTPStatus.OK, HTTPStatus.OK == 200, 299 in HTTPStatus)
for status in map(HTTPStatus, (100, 204, 302, 429, 503)):
    print(status.is_informational, status.is_success, status.is_redirection, status.is_client_error)
    print(status.is_server_error)
print(list(HTTPMethod), HTTPMethod.GET, HTTPMethod("PUT") == "PUT")

request = Request("https://example.test:8443/a/b?c=d#e", headers={"X-API-key": "k"})
print(request.full_url, request.type, request.host, request.selector, request.get_method(), request.data)
request.add_header("content-TYPE", "text/plain")
print(request.header_items(), request.has_header("X-api-key"), request.get_header("X-API-key", "none"))
request.remove_header("X-api-key")
request.data = b""
print(request.headers, request.get_method(), Request("http://example.test", method="PUT").get_method())
try:
    Request("example.test/a")
except ValueError as error:
    print(error)

error = URLError("no route")
print(error, repr(error), error.reason, error.errno, isinstance(error, OSError))
error = HTTPError("http://example.test/", 404, "Not Found", {"a": "b"}, io.BytesIO(b"one\ntwo\n"))
print(error, repr(error), error.code, error.status, error.getcode(), error.reason, error.geturl(), error.headers)
with error as answer:
    print(answer.readline(), answer.read(), isinstance(error, URLError))
print(HTTPError("http://example.test/", 500, "Oops", {}, None).read())
