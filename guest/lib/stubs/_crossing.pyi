from python._crossing import make_record as make_record
from python._crossing import record_classes as record_classes
