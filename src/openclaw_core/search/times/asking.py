"""Tells a question about a time alone, such as "what did we do on Friday?", from one with a subject."""

import re
from functools import cache

from ..folding import fold
from ..terms import STOP_TERMS, Analyzer
from .periods import SIMPLIFIED

# Words that ask for an account of whatever there was.
_SPACED = """accomplish account achieve activity again ago agenda anything around ask back between breakdown
    brief bring busy catch chat conversation could cover daily date day detail diary digest discuss done
    down during entire entry event everything exactly far fill find finish get give go going got happen
    highlight important interesting item journal jot keep know like list log look main memory mention month
    morning afternoon evening night need new news note notable now occupy onward out over overview place
    please pull quick read recall recap record remember remind rundown save say see show
    since spend stuff sum summary summarize summarise take talk tell thing through throughout till time topic
    until up update want week whole write wat year
    a ao aos as o os um uma de do da dos das em no na nos nas e eu me mim meu meus minha minhas nossa nossas
    nosso nossos gente voce tu se que qual quais como com por para pra ca la ate agora entre desde durante
    partir sobre algo alguma coisa coisas tudo todo toda todos todas mesmo ja foi foram era houve ha teve
    tive tivemos tem tenho temos esta estava estive estivemos andei andamos ando andou ficou fiz fez fizemos
    fazer fazendo feito faz faca aconteceu acontecendo acontecido acontecimentos passou rolou rolando correu
    falamos falei falado conversamos conversa conversas discutimos disse dizem diz diga conta conte contar
    anotei anotamos anotado anotacoes notas apontamentos escrevi registrei registei registrado registado
    registros registos diario resumo resume resuma resumir mostra mostre mostrar lembra lembre lembrar
    relembra recapitula recapitulacao ver quero queria pode podes poderia consegue favor dia dias semana mes
    ano manha tarde noite longo atividades novidades trabalhei trabalhamos trabalhando importante principais
    lista liste balanco apanhado destaques ocupado ocupei oq andava surgiu escrevemos"""
# These are subjects too, but not in these phrases.
_PHRASES = re.compile(
    r"\b(?:work(?:ed|ing)? on|(?:run|walk) (?:me |us )?through|(?:^|you |please )review|(?:at|for) work)\b"
    r"|-(?:me|nos|se)\b"
)
_UNSPACED = re.compile(
    """分别|新情况|一遍|发生|什么样?|哪些|哪儿|怎么样?|如何|事情|事儿|记录|笔记|日记|日志|记忆|总结|回顾|汇总|整理|梳理|概括|复盘|盘点
    |回忆|记得|告诉|提醒|讨论|聊天|内容|情况|进展|活动|经历|完成|工作|重要|主要|所有|全部|整个|一下|时候|期间|之间|以来
    |至今|现在|[以之][前后]|开始|早上|上午|中午|下午|晚上|这段|时间|麻烦|可以|大概|到底|来着|为止|目前|简单
    |[我你您咱们俩的了过着吗呢吧啊呀都在有没是请帮给把做干忙聊说谈讲写记看查列翻找想要能些啥事那这天周一个从自到起下出来得里还整份儿刚去捋]
    """,
    re.VERBOSE,
)


def telling_words(analyzer: Analyzer, rest: str) -> str:
    """Those words of a query without its time that do more than ask. Blank if it has no subject."""
    left = _UNSPACED.sub(" ", _PHRASES.sub(" ", fold(rest)).translate(SIMPLIFIED))
    words = left.split()
    found = zip(words, analyzer.each(words), strict=True)
    return " ".join(word for word, terms in found if not _asking_terms().issuperset(terms))


@cache
def _asking_terms() -> frozenset[int]:
    return STOP_TERMS.union(Analyzer().weighted(_SPACED))
