export const STYLE = `
:root { color-scheme: light dark; --page: #f5f6f8; --card: #fff; --well: #f2f4f7; --line: #e1e4ea; --text: #1b2130; --soft: #5d6779;
  --link: #2b59c8; --pass: #17794c; --warn: #996200; --fail: #c62f3b; --error: #7a48c2; --skip: #6b7486 }
@media (prefers-color-scheme: dark) { :root { --page: #101319; --card: #191d26; --well: #222733; --line: #2e3442; --text: #e6e9f0; --soft: #9aa4b7;
  --link: #8fb0ff; --pass: #4cc38a; --warn: #e5ae45; --fail: #ff7b85; --error: #b999f5; --skip: #8d97aa } }
* { box-sizing: border-box }
body { max-width: 72rem; margin: 0 auto; padding: 2.5rem 1.25rem 4rem; background: var(--page); color: var(--text); overflow-wrap: anywhere;
  font: 15px/1.5 system-ui, "Segoe UI", "PingFang SC", "Noto Sans CJK SC", "Microsoft YaHei", sans-serif }
body:has(#en:checked) .zh, body:has(#zh-CN:checked) .en, ul:empty { display: none }
h1, h2, h3, h4, p, ul, ol, dl, dd, pre { margin: 0; padding: 0 }
code, pre { font: .8125rem/1.5 ui-monospace, "SF Mono", Menlo, Consolas, "DejaVu Sans Mono", monospace }
a { color: var(--link); text-decoration: none } a:hover { text-decoration: underline }
small, .aside { color: var(--soft); font-size: .8125rem; font-weight: 400 }

header { display: flex; justify-content: space-between; align-items: start; gap: 1rem }
.brand { font-weight: 650 } .brand small, h2 small { margin-left: .6rem }
h1 { margin: .35rem 0; font-size: 1.75rem; letter-spacing: -.01em } h1 .badge, h4 .badge { color: var(--text) }
.languages { display: flex; flex: none; padding: 2px; border: 1px solid var(--line); border-radius: 8px; font-size: .8125rem }
.languages label { padding: .2rem .7rem; border-radius: 6px; color: var(--soft); cursor: pointer }
.languages label:has(:checked) { background: var(--text); color: var(--card) }
.languages label:has(:focus-visible) { outline: 2px solid var(--link) }
.languages input { position: absolute; opacity: 0 }
h2 { margin: 2.25rem 0 .6rem; font-size: 1.125rem }
h3 { margin-bottom: .6rem; color: var(--soft); font-size: .75rem; letter-spacing: .06em; text-transform: uppercase }
h4 { display: flex; justify-content: space-between; align-items: baseline; gap: 1rem; font-size: 1em }
.card { border: 1px solid var(--line); border-radius: 10px; background: var(--card) }
.panel, .rivalry { padding: 1.1rem 1.25rem } .panel + .panel, .rivalry + .rivalry { border-top: 1px solid var(--line) }
.notes { padding: .7rem 1.25rem; border-top: 1px solid var(--line); color: var(--soft); font-size: .8125rem; list-style: none }
.notes li + li { margin-top: .2rem }

.pass, .own { --tone: var(--pass) } .warn { --tone: var(--warn) } .fail { --tone: var(--fail) } .error { --tone: var(--error) } .skip { --tone: var(--skip) }
.none { --tone: #aab2c0 } .rival-0 { --tone: #ec8a2f } .rival-1 { --tone: #3f86e0 } .rival-2 { --tone: #d95a9e } .rival-3 { --tone: #c9b020 } .rival-4 { --tone: #25b0bd }
.badge { display: inline-flex; align-items: baseline; gap: .45em; color: var(--tone) }
.badge b { flex: none; width: 1.65em; border-radius: 50%; background: color-mix(in srgb, var(--tone) 15%, transparent); color: var(--tone);
  font-size: .8em; line-height: 1.65em; text-align: center }

.scroll { overflow-x: auto }
table { width: 100%; border-collapse: collapse; font-size: .875rem; font-variant-numeric: tabular-nums }
th, td { padding: .6rem .6rem; text-align: left; white-space: nowrap }
tr > :first-child { padding-left: 1.25rem } tr > :last-child { padding-right: 1.25rem }
thead th { color: var(--soft); font-size: .8125rem; font-weight: 550 } thead small { display: block; font-size: .6875rem }
tbody tr { border-top: 1px solid var(--line) } tbody th { max-width: 18rem; overflow: hidden; font-weight: 600; text-overflow: ellipsis }
.summary tr > :first-child { width: 13rem }
.hosts tr > :not(:first-child) { padding-inline: .3rem; text-align: center } .hosts tr > :last-child { padding-right: .8rem }
.figures { width: auto } .figures tr > :first-child { padding-left: 0 } .figures tr > :not(:first-child) { padding: .4rem 0 .4rem 2rem; text-align: right }

.rivalry { display: grid; grid-template-columns: 12rem minmax(0, 1fr); gap: .4rem 1rem }
.stack { display: flex; gap: 2px; height: .9rem; margin-top: .3rem; overflow: hidden; border-radius: 4px }
.stack span, .legend i, .fill { background: var(--tone) }
.legend { display: flex; flex-wrap: wrap; gap: 0 1.1rem; margin-top: .4rem; font-size: .8125rem }
.legend i { display: inline-block; width: .6rem; height: .6rem; margin-right: .35rem; border-radius: 2px }
.rivalry ul { margin-top: .4rem; color: var(--soft); font-size: .8125rem; list-style: none }

.scores { display: flex; flex-wrap: wrap; gap: .5rem 2.5rem } .scores dt { color: var(--soft); font-size: .8125rem } .scores dd { font-size: 1.375rem; font-weight: 650 }
.chart h4 { margin-top: 1.1rem; padding-bottom: .35rem; border-bottom: 1px solid var(--line) }
summary { cursor: pointer; list-style: none } summary::-webkit-details-marker { display: none } summary:hover { background: var(--well) }
.prompt summary { display: grid; grid-template-columns: auto minmax(0, 1fr) 32% 2.75rem; align-items: baseline; gap: 0 .6rem; margin: 0 -.4rem; padding: .35rem .4rem; border-radius: 6px }
.prompt:not([open]) .text { display: -webkit-box; overflow: hidden; -webkit-box-orient: vertical; -webkit-line-clamp: 2 }
.prompt summary small { grid-column: 2 / -1 }
.track { position: relative; height: .6rem; border-radius: 3px; background: var(--line) }
.track::after { content: ""; position: absolute; inset: -.25rem auto -.25rem var(--threshold); border-left: 1.5px solid var(--text); opacity: .55 }
.fill { display: block; height: 100%; border-radius: 3px }
.rate { font-size: .875rem; font-variant-numeric: tabular-nums; text-align: right }
.more { margin: 0 0 .5rem 1.85rem; color: var(--soft); font-size: .8125rem } .more ol { padding-left: 1.25rem }

.checks { list-style: none } .checks li { display: flex; align-items: baseline; gap: .6rem; padding: .3rem 0 } .checks small { display: block; white-space: pre-wrap }
.task, .panel > .aside { margin-top: 1.25rem } .task h4 { margin-bottom: .4rem }
.attempt { margin-top: .35rem; border: 1px solid var(--line); border-radius: 8px; font-size: .875rem }
.attempt > summary { display: flex; align-items: baseline; gap: .6rem; padding: .45rem .8rem; border-radius: 7px }
.attempt > summary small { margin-left: auto }
.attempt > summary::after { content: "›"; color: var(--soft) } .attempt[open] > summary::after { rotate: 90deg }
.attempt > :not(summary) { padding: .6rem .8rem; border-top: 1px solid var(--line) }
.transcript { list-style: none } .transcript li { display: grid; grid-template-columns: 7rem minmax(0, 1fr); align-items: start; gap: .2rem .6rem; padding: .35rem 0 }
.who { color: var(--soft) } .said { white-space: pre-wrap } .file { display: block }
pre { max-height: 22rem; padding: .45rem .7rem; overflow: auto; white-space: pre-wrap }
.call { border-radius: 6px; background: var(--well) }
.result { margin-top: .3rem; border-left: 2px solid var(--line); color: var(--soft) } .result.failed { border-color: var(--fail) }

@media (max-width: 40rem) { .rivalry, .transcript li { grid-template-columns: minmax(0, 1fr) } h1 { font-size: 1.25rem }
  header { flex-direction: column-reverse } .languages { align-self: end } }
@media print { .languages { display: none } pre { max-height: none } * { print-color-adjust: exact } }
`;
