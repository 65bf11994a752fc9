from python._tools import FOREVER as FOREVER
from python._tools import Call as Call
from python._tools import TimedOut as TimedOut
from python._tools import ToolError as ToolError
from python._tools import define as define
from python._tools import defined as defined
from python._tools import function_for as function_for
from python._tools import functions as functions
from python._tools import receive as receive
from python._tools import send as send
from python._tools import start_get as start_get
from python._tools import start_if_tool as start_if_tool
from python._tools import start_request as start_request
from python._tools import under_way as under_way

wait_until: object
