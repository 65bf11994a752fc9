from python._http_response import Response as Response
from python._http_response import charset_of as charset_of
from python._http_response import phrase_of as phrase_of
