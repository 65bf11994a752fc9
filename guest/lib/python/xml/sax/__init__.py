"""Only the text helpers of `saxutils`; `xml.etree.ElementTree` parses."""
