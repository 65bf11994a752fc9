from python._number_format import Spec as Spec
