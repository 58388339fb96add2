"""The XML of SemEval-2014, -2015 and -2016, and of MAMS."""

from collections.abc import Iterable, Iterator
from typing import Any
from xml.sax import SAXParseException
from xml.sax.handler import ContentHandler
from xml.sax.xmlreader import AttributesImpl, Locator

from defusedxml import DefusedXmlException
from defusedxml.expatreader import create_parser

from absa_tf.data.rows.building import UNDECODED, WRONG_ENCODING, ParsedRow
from absa_tf.errors import InputError


def read_xml(lines: Iterable[str]) -> Iterator[ParsedRow]:
    parser = create_parser()
    sentences = _Sentences(parser)
    parser.setContentHandler(sentences)
    try:
        for number, line in enumerate(lines, 1):
            if UNDECODED.search(line):
                raise InputError(f"line {number}: {WRONG_ENCODING}")
            parser.feed(line)
            yield from sentences.drain()
        parser.close()
    except SAXParseException as error:
        raise InputError(
            f"line {error.getLineNumber()}: not well-formed XML ({error.getMessage()}); "
            "check that every tag is closed, and that & and < in a text are &amp; and &lt;"
        ) from None
    except DefusedXmlException:
        raise InputError("XML entities are refused as unsafe; remove the DOCTYPE") from None
    yield from sentences.drain()


class _Sentences(ContentHandler):
    """Collects a row for each aspect, and one for each sentence that has none."""

    def __init__(self, locator: Locator) -> None:
        super().__init__()
        self._position = locator
        self._ready: list[ParsedRow] = []
        self._aspects: list[ParsedRow] = []
        self._untargeted: list[dict[str, Any]] = []
        self._text: list[str] = []
        self._in_text = False
        self._sentence_line = 0

    def drain(self) -> list[ParsedRow]:
        ready, self._ready = self._ready, []
        return ready

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        line = self._position.getLineNumber() or 0
        tag = _local(name)
        if tag == "sentence":
            self._sentence_line, self._text, self._aspects, self._untargeted = line, [], [], []
        elif tag == "text":
            self._in_text = True
        elif tag == "opinion" and attrs.get("target", "NULL") == "NULL":
            if attrs.get("polarity"):
                self._untargeted.append(_opinion(attrs, None))
        elif tag in ("aspectterm", "opinion"):
            values: dict[str, Any] = {
                "aspect": attrs.get("term", attrs.get("target")),
                "start": _number(attrs.get("from", "")),
                "end": _number(attrs.get("to", "")),
                "polarity": attrs.get("polarity"),
            }
            opinions = [_opinion(attrs, 0)] if tag == "opinion" and values["polarity"] else []
            self._aspects.append(ParsedRow(line, values, labels={"opinions": opinions}))

    def characters(self, content: str) -> None:
        if self._in_text:
            self._text.append(content)

    def endElement(self, name: str) -> None:
        if _local(name) == "text":
            self._in_text = False
        elif _local(name) == "sentence":
            text = {"text": "".join(self._text)}
            for line, values, _, labels, _ in self._aspects or [ParsedRow(self._sentence_line, {})]:
                opinions = (labels["opinions"] if labels else []) + self._untargeted
                self._untargeted = []
                labels = {"opinions": opinions, "marks_opinions": False}
                self._ready.append(ParsedRow(line, text | values, labels=labels))


def _opinion(attrs: AttributesImpl, aspect: int | None) -> dict[str, Any]:
    return {"aspect": aspect, "polarity": attrs.get("polarity"), "topic": attrs.get("category")}


def _local(name: str) -> str:
    return name.rpartition(":")[2].lower()


def _number(attribute: str) -> int | str:
    return int(attribute) if attribute.isdecimal() and len(attribute) < 10 else attribute
