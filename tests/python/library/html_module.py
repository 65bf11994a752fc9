import html
from html.parser import HTMLParser

print(html.escape("<a href='x'>&\"</a>"), html.escape("'\"", quote=False))
print(
    ascii(
        html.unescape("&lt;&amp;amp; &eacute &notit; &notin; &#65;&#x42 &#128;&#129;&#0;&#1;&#xD800; &nope; & &# &ampx")
    )
)


class Recorder(HTMLParser):
    pass


for event in "starttag endtag data comment decl pi charref entityref".split():
    setattr(Recorder, "handle_" + event, lambda self, *details, event=event: print(self.getpos(), event, details))

PAGE = """<!DOCTYPE html><title>A &amp; <b></title><?x y?>
<P Class=a id='b c' hidden href="?a=1&copy=2&amp;z">1 < 2 &gt; &#48; & more<br/><img src=x/></P >
<!-- note --><script>if (a < b) "</p>&amp;"</script><!odd>tail &amp"""
for convert in (True, False):
    parser = Recorder(convert_charrefs=convert)
    parser.feed(PAGE[:70])
    parser.feed(PAGE[70:])
    parser.close()

import zlib
from html import entities

print(len(entities.name2codepoint), entities.codepoint2name[8364], zlib.crc32(repr(sorted(entities.entitydefs.items())).encode()))
