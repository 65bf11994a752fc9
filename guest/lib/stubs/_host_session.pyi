from python._host_session import compile_all as compile_all
from python._host_session import function as function
from python._host_session import is_own_path as is_own_path
from python._host_session import position as position
from python._host_session import reduce as reduce
from python._host_session import seeded_generators as seeded_generators
from python._host_session import source_of as source_of
from python._host_session import write as write
