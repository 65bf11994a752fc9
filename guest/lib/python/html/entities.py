"""The named characters of HTML 4. `html.unescape` knows those of HTML5 too."""

from __future__ import annotations

from _entities import lookup

__all__ = ["name2codepoint", "codepoint2name", "entitydefs"]

_IN_BOTH_CASES = """
aacute acirc agrave aring atilde auml ccedil eacute ecirc egrave euml iacute icirc igrave iuml ntilde oacute ocirc
ograve oslash otilde ouml scaron uacute ucirc ugrave uuml yacute yuml dagger prime alpha beta gamma delta epsilon zeta
eta theta iota kappa lambda mu nu xi omicron pi rho sigma tau upsilon phi chi psi omega
""".split()
_OTHERS = """
AElig aelig OElig oelig ETH eth THORN thorn szlig quot amp lt gt nbsp iexcl cent pound curren yen brvbar sect uml copy
ordf laquo not shy reg macr deg plusmn sup2 sup3 acute micro para middot cedil sup1 ordm raquo frac14 frac12 frac34
iquest times divide fnof circ tilde sigmaf thetasym upsih piv ensp emsp thinsp zwnj zwj lrm rlm ndash mdash lsquo rsquo
sbquo ldquo rdquo bdquo bull hellip permil lsaquo rsaquo oline frasl euro image weierp real trade alefsym larr uarr
rarr darr harr crarr lArr uArr rArr dArr hArr forall part exist empty nabla isin notin ni prod sum minus lowast radic
prop infin ang and or cap cup int there4 sim cong asymp ne equiv le ge sub sup nsub sube supe oplus otimes perp sdot
lceil rceil lfloor rfloor loz spades clubs hearts diams
""".split()

_NAMES = [*_IN_BOTH_CASES, *map(str.capitalize, _IN_BOTH_CASES), *_OTHERS]
# HTML5 moved the two angle brackets.
_CHARACTERS = {name: lookup(name + ";") or "" for name in _NAMES} | {"lang": "\u2329", "rang": "\u232a"}

entitydefs = dict(sorted(_CHARACTERS.items()))
name2codepoint = {name: ord(character) for name, character in entitydefs.items()}
codepoint2name = {code: name for name, code in name2codepoint.items()}
