"""Whether labels are the meanings of a word list."""

import re
from collections.abc import Sequence

_GLOSSES = frozenset(
    """
    all and animal ash ashes at back bad bark because belly big bird bite black blood blow bone breast
    breathe burn child claw cloud cold come count cut day die dig dirty dog drink dry dull dust ear earth
    eat egg eye fall far fat father fear feather few fight fire fish five float flow flower fly fog foot
    four freeze fruit full give good grass green guts hair hand he head hear heart heavy here hit hold horn
    house how hunt husband i ice if in kill knee know lake laugh leaf left leg lie live liver long louse man
    many meat moon mother mountain mouth name narrow near neck new night nose not old one other path person
    play pull push rain red right river road root rope rotten round rub salt sand say scratch sea see seed
    sew sharp short sing sit skin sky sleep small smell smoke smooth snake snow some spit split squeeze stab
    stand star stick stone straight suck sun swell swim tail that there they thick thin think this thou
    three throw tie tongue tooth tree turn two vomit walk warm wash water we wet what when where white who
    wide wife wind wing wipe with woman woods worm ye year yellow you

    auge baum berg blatt blut brust drei du eins erde feuer fisch frau fuss haut herz hören hund ich knie knochen
    kommen kopf laus leber mensch mond mund nacht nase neu ohr regen sehen sonne stein sterben stern trinken vogel
    voll wasser weg wir zahn zunge zwei

    arbre boire bouche chemin chien cœur dent deux eau entendre étoile femme feu feuille foie genou homme je lune
    main montagne mourir nez nom nous nouveau nuit œil oiseau oreille os peau pied pierre plein pluie poisson pou
    sang soleil terre tête trois tu un venir voir

    видеть вода вошь глаз голова гора два дерево дождь звезда земля зуб имя камень кожа колено кость кровь лист
    луна мы новый нога нос ночь огонь один печень пить птица рука рыба собака солнце три ты ухо человек я
    """.split()  # noqa: SIM905
)
"""Swadesh's meanings, which nearly every word list draws on, and the commonest in German, French and Russian."""


def gloss_share(labels: Sequence[str]) -> float:
    """How many of the labels are common meanings, also when written as "12. to drink (v.)"."""
    cores = (re.sub(r"^[\d\W_]*(?:(?:to|the) )?|\s*[(,/_].*|\d+$", "", label[:100].casefold()) for label in labels)
    return sum(core in _GLOSSES for core in cores) / max(len(labels), 1)
