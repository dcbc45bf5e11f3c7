// Package latex has the spelling of text in LaTeX, for the tables that Go writes and those that a page's script does.
package latex

// Symbols spells characters so that they print as themselves with no package and in any font encoding.
var Symbols = map[rune]string{
	'\\': `\textbackslash{}`, '{': `\{`, '}': `\}`, '$': `\$`, '&': `\&`, '#': `\#`, '%': `\%`, '_': `\_`,
	'^': `\textasciicircum{}`, '~': `\textasciitilde{}`, '<': `\textless{}`, '>': `\textgreater{}`, '|': `\textbar{}`,
	'[': `{[}`, ']': `{]}`, '*': `{*}`, '`': `\textasciigrave{}`, '"': `\texttt{"}`,
	'µ': `$\mu$`, 'μ': `$\mu$`, '±': `$\pm$`, '×': `$\times$`, '·': `$\cdot$`, '−': `$-$`, '–': `--`, '—': `---`,
	'≤': `$\le$`, '≥': `$\ge$`, '≈': `$\approx$`, '√': `$\surd$`, '→': `$\to$`, '…': `\dots{}`, '∞': `$\infty$`,
	'²': `$^2$`, '³': `$^3$`, '₂': `$_2$`, '⌈': `$\lceil$`, '⌉': `$\rceil$`, '®': `\textregistered{}`, '’': `'`,
	'†': `$\dagger$`,
}

// Letters are the accented letters that every font encoding can build.
const Letters = "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿĆćČčĚěĞğıŁłŃńŇňŐőŒœŘřŚśŞşŠšŮůŰűŹźŻżŽž"
