"""A small file of each linguistic format."""

import json

from clansqt.workflows.opening import make_recipe, source_for

ASJP_TEXT = """\
     2    28  1700     1    92    72
(I4,20X,10A1)
   1                    I
   2                    you

p
b

ENGLISH{IE.GERMANIC|Indo-European,Germanic,West@Indo-European,Germanic}
 1   52.00    0.00   339370920   eng   eng
1 I\tEi //
2 thou\tyu //
4 this\t8is //
86 mountain\t%maunt3n, hil // from French
GOTHIC{IE.GERMANIC|Indo-European,Germanic,East
 1                          -2         got
1 I\tik //
2 you\t8u
86 mountain\tXXX //
PROTO_SLAVIC{IE.SLAVIC|Indo-European,Slavic,West}
 1   50.00   25.50           0
1 I\tazu //
2 you\tt"3 //
"""

ASJP_TABLE = """\
names\twls_fam\twls_gen\te\thh\tlat\tlon\tpop\twcode\tiso\tI\tyou\tthis\tmountain
ENGLISH\tIE\tGERMANIC\tIndo-European,Germanic,West\tIndo-European,Germanic\t52.00\t0.00\t339370920\teng\teng\t\
Ei\tyu\t8is\t%maunt3n, hil
GOTHIC\tIE\tGERMANIC\tIndo-European,Germanic,East\t\t\t\t-2\t\tgot\tik\t8u\tXXX\tXXX
PROTO_SLAVIC\tIE\tSLAVIC\tIndo-European,Slavic,West\t\t50.00\t25.50\t0\t\t\tazu\tt"3\tXXX\tXXX
"""

LINGPY = """\
# Wordlist
@author: Somebody
ID\tDoculect\tCONCEPT\tFAMILY\tTokens\tCogID
#
1\tGerman\ttongue\tGermanic\tts ʊ ŋ ə\t1
2\tEnglish\ttongue\tGermanic\tt ʌ ŋ\t1
3\tFrench\ttongue\tRomance\tl ɑ̃ ɡ\t1
#
4\tGerman\tmountain\tGermanic\tb ɛ r k\t2
5\tEnglish\tmountain\tGermanic\tm aʊ n t ɪ n\t-3
6\tFrench\tmountain\tRomance\tm ɔ̃ t a ɲ\t3
7\tFrench\tdog\tRomance\tʃ j ɛ̃\t4
8\tGerman\tdog\tGermanic\th ʊ n t\t0
"""

DYEN = """\
COMPARATIVE INDOEUROPEAN DATABASE COLLECTED BY ISIDORE DYEN
Prose that explains the a, b and c lines.
a 001 ALL
b                      001
  001 24 German ST       GANZ
  001 37 English ST      WHOLE
b                      002
  001 13 French          TOUT
a 002 AND
b                      000
  002 13 French
b                      002
  002 24 German ST       UND
  002 37 English ST      AND
a 003 ANIMAL
b                      200
c                         200  2  201
c                         200  3  202
  003 24 German ST       TIER, VIEH (N.)
b                      201
c                         201  2  202
  003 37 English ST      ANIMAL
b                      202
  003 13 French          ANIMAL
"""

NEXUS = """\
#NEXUS
begin data;
  dimensions ntax=3 nchar=7;
  format datatype=standard symbols="01" missing=? gap=-;
  matrix
    'Old Norse' 0100 010 [a comment]
    English     0110 0??
    French      0001 001
  ;
end;
"""

NEXUS_SETS = "begin assumptions;\n  charset hand = 1-4;\n  charset foot = 5-.;\nend;\n"

TEXTS = {
    "english.txt": "All human beings are born free and equal in dignity and rights.\nThey have reason.\n",
    "french.txt": "Tous les êtres humains naissent libres et égaux en dignité.\nIls sont doués de raison.\n",
}


def _metadata(module, **tables):
    def term(name):
        return f"http://cldf.clld.org/v1.0/terms.rdf#{name}"

    described = [
        {"url": url, "dc:conformsTo": term(kind), "tableSchema": {"columns": columns}}
        for kind, (url, *columns) in tables.items()
    ]
    return json.dumps({"dc:conformsTo": term(module), "tables": described}, indent=1)


_LANGUAGES = "ID,Name,Family,Clade,Latitude\nde,German,IE,Germanic;West,52\nfr,French,IE,Italic,48\neu,,,,\n"
_LANGUAGE_TABLE = "languages.csv", {"name": "Clade", "separator": ";"}

CLDF_WORDS = {
    "cldf-metadata.json": _metadata(
        "Wordlist",
        FormTable=("words.csv", {"name": "Wort", "propertyUrl": "http://cldf.clld.org/v1.0/terms.rdf#form"}),
        LanguageTable=_LANGUAGE_TABLE,
        ParameterTable=("parameters.csv",),
        CognateTable=("cognates.csv",),
    ),
    "languages.csv": _LANGUAGES,
    "parameters.csv": "ID,Name\n1,tongue\n2,dog\n",
    "words.csv": "ID,Language_ID,Parameter_ID,Wort,Segments\n"
    "a,de,1,Zunge,ts ʊ ŋ ə\nb,fr,1,langue,l ɑ̃ ɡ\nc,eu,1,mihi,\nd,de,2,Hund,h ʊ n d/t\ne,fr,2,chien,ʃ j ɛ̃\n",
    "cognates.csv": "ID,Form_ID,Cognateset_ID\n1,a,x\n2,b,x\n",
}

CLDF_FEATURES = {
    "StructureDataset-metadata.json": _metadata(
        "StructureDataset",
        ValueTable=("values.csv",),
        LanguageTable=_LANGUAGE_TABLE,
        ParameterTable=("parameters.csv",),
        CodeTable=("codes.csv",),
    ),
    "languages.csv": _LANGUAGES,
    "parameters.csv": "ID,Name\n83A,Object and verb\n85A,Adpositions\n",
    "codes.csv": "ID,Parameter_ID,Name\n83A-1,83A,OV\n83A-2,83A,VO\n85A-1,85A,Post\n85A-2,85A,Pre\n",
    "values.csv": "ID,Language_ID,Parameter_ID,Value,Code_ID\n1,de,83A,1,83A-1\n2,de,83A,2,83A-2\n"
    "3,fr,83A,2,83A-2\n4,eu,83A,1,83A-1\n5,de,85A,2,85A-2\n6,fr,85A,2,85A-2\n7,eu,85A,?,\n",
}

SAMPLES = {
    "asjp": {"lists.txt": ASJP_TEXT},
    "asjp-table": {"lists.tab": ASJP_TABLE},
    "lingpy": {"words.qlc": LINGPY},
    "dyen": {"iedata.txt": DYEN},
    "nexus-characters": {"matrix.nex": NEXUS + NEXUS_SETS},
    "texts": TEXTS,
    "cldf": CLDF_WORDS,
    "cldf features": CLDF_FEATURES,
}


def written(folder, files, encoding="utf-8", newline="\n"):
    """The one file, or the folder of several."""
    for name, text in files.items():
        (folder / name).write_text(text, encoding, newline=newline)
    return folder if len(files) > 1 else folder / next(iter(files))


def read(path):
    return source_for(make_recipe(path)).reading


def cells(lists, entries):
    """By language and meaning."""
    return {
        name: {lists.meanings[meaning]: texts for meaning, texts in entries.by_meaning(row).items()}
        for row, name in enumerate(lists.names)
    }


def columns(dataset):
    return {each.name: each.texts() for each in dataset.attributes}
