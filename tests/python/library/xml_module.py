import copy
import io
import xml.etree.ElementTree as ET


def attempt(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(type(error).__name__, error)


DOCUMENT = """<?xml version="1.0"?>
<!DOCTYPE shop [<!ENTITY co "Acme &amp; Co"> <!ATTLIST item unit CDATA "kg">]>
<shop xmlns:p="urn:price" name='&co;'><!-- note --><?audit on?>\r
  <item id="1" p:vat="20"><name>Caf&#233; &lt;b&gt;</name><p:cost>3</p:cost></item>
  <item id="2" unit="l\tx"><name><![CDATA[a<b]]> é</name><tags><tag/><tag>x</tag>tail</tags></item>
  <note xmlns="urn:note" xml:lang="en"><line /></note>
</shop>"""
root = ET.fromstring(DOCUMENT)
print(
    root.tag,
    root.attrib,
    len(root),
    root[0].items(),
    list(root.itertext()),
    root.findtext("item/name"),
    root.findtext("no", "-"),
    type(root),
)
for path in (
    "item",
    "*",
    ".",
    "item/",
    ".//tag",
    "item[2]/name",
    "item[last()]",
    "item[last()-1]",
    ".//tag/..",
    "*[@id]",
    "item[@id='2']",
    "item[@id!='2']",
    "item[tags]",
    ".//*[tag='x']",
    ".//tag[.='x']",
    ".//p:cost",
    "*[@p:vat]",
    "{urn:note}note",
    ".//{*}line",
    ".//{urn:note}*",
    "{}*",
    "/item",
    "q:x",
    "item[0]",
    "item[@id=1]",
    "item[contains(@id,'1')]",
):
    attempt(lambda: [(each.tag, each.get("id")) for each in root.findall(path, {"p": "urn:price"})])
print(root.find("note/line", {"": "urn:note"}).tag, ET.tostring(root), ET.tostring(root, "unicode", "text"))
print(ET.tostring(ET.fromstringlist([bytes([byte]) for byte in DOCUMENT.encode()])) == ET.tostring(copy.deepcopy(root)))
for encoding in ("utf-8", "utf-16", "iso-8859-1"):
    data = ET.tostring(root[1][0], encoding, xml_declaration=True)
    print(data[:60], ET.fromstring(data).text)
print(
    [
        (event, getattr(item, "text", item))
        for event, item in ET.iterparse(io.StringIO(DOCUMENT), ("end", "start-ns", "end-ns", "comment", "pi"))
    ]
)

page = ET.Element("html", {"a": '<"\n>'}, b="2")
ET.SubElement(ET.SubElement(page, "p"), "br").tail = "x & y"
page.extend([ET.Comment("c"), ET.PI("t", "d"), ET.Element(ET.QName("urn:q", "e"))])
ET.register_namespace("q", "urn:q")
ET.indent(page)
ET.dump(page)
print(ET.tostring(page, method="html"), ET.tostring(page[-1], default_namespace="urn:q", short_empty_elements=False))
stream = io.BytesIO()
ET.ElementTree(page).write(stream, encoding="UTF-8", xml_declaration=True)
print(stream.getvalue()[:45], [each.tag for each in ET.parse(io.BytesIO(stream.getvalue())).iter()])
for text in (
    "",
    "text",
    '{"a": 1}',
    "<a>",
    "<a",
    "<a>\n<b></a>",
    "<a/><b/>",
    "<a>x & y</a>",
    "<a>&nbsp;</a>",
    "<a b=1/>",
    "<a b='1' b='2'/>",
    "<x:a/>",
    " <?xml version='1.0'?><a/>",
    "<a>&#0;</a>",
    "<a>\x01</a>",
    b"<a>\xff</a>",
    "<a><![CDATA[",
    "<a>1 < 2</a>",
    "<a/>x",
    "</a>",
):
    attempt(lambda: ET.fromstring(text))
attempt(lambda: ET.tostring(ET.Element("a", n=1)), lambda: root.append("x"), lambda: root[9], lambda: root.remove(page))

from xml.sax import saxutils

print(saxutils.escape("<a & 'b'>", {"'": "&apos;"}), saxutils.unescape("&amp;lt;&gt;"), *map(saxutils.quoteattr, ["a\n", '"', "'\""]))

from xml.etree.ElementTree import XML

print(XML("<a><b/></a>").find("x:b"), XML("<a/>").findall("x:b"))

from xml.dom import minidom

for source in [
    '<?xml version="1.0"?>\n<!--c--><?go now?><r z="a&#10;&quot;>\'" xmlns:n="u"><n:i>1 &lt; "é"</n:i><e/><m>a<b />c</m><d><![CDATA[<]]></d></r>',
    "<r>\r\n <i>é</i>\n</r>".encode("utf-16"),
]:
    document = minidom.parseString(source)
    print(document.toprettyxml(indent="  "), document.toxml("ascii"), document.documentElement.toxml())
    print([(node.tagName, node.getAttribute("z"), node.firstChild and node.firstChild.nodeValue) for node in document.getElementsByTagName("*")])
document = minidom.Document()
document.appendChild(document.createElement("a")).appendChild(document.createTextNode("&"))
print(document.toprettyxml(encoding="utf-8"))
