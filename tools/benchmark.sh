#!/usr/bin/env bash
# Every table of docs/results.md's benchmark, from the open corpus. Needs `fontgen` on the PATH, and 3 GB of disk.
# The tables go to standard output, and the HTML reports to runs/benchmark. Options are passed to `fontgen eval`.
set -euo pipefail
cd "$(dirname "$0")/.."

pack=data/benchmark.pack
out=runs/benchmark
if [[ ! -f $pack ]]; then
    tools/fetch_corpus.py
    fontgen dataset data/corpus --chars gb2312,jis0208,hangul -o $pack --quiet >&2
fi
skipped=$(sed -n 's/^skip_designs = //p' corpus/bundled.toml | tr -d '[]" ')
common=(--data "$pack" --size 64 --skip-designs "$skipped" "$@")
judged=("${common[@]}" --classifiers "$out")

for script in han hangul; do
    suffix=$([[ $script == han ]] || echo -hangul)
    models=(bundled models/{lf,dg,cf}-font"$suffix".safetensors)
    fontgen eval "${models[@]}" "${judged[@]}" --script $script --report $out/$script.html
    fontgen eval "${models[@]}" "${common[@]}" --script $script --report $out/$script-sweep.html \
        --references 16,1,4,64 --draws 1 --seen-fonts 0 --no-classifiers --no-vgg
done

lf=models/lf-font.safetensors
quick=(--draws 1 --no-vgg)
echo "Pseudo labels: given, then guessed"
fontgen eval $lf "${judged[@]}" "${quick[@]}" --script han
fontgen eval $lf "${judged[@]}" "${quick[@]}" --script han --unlabelled --recognition $lf

echo "Han references and Hangul out: with borrowed components, then without"
across=("${common[@]}" "${quick[@]}" --script hangul --reference-script han --classifiers "$out/across")
fontgen eval models/{lf,dg,cf}-font.safetensors "${across[@]}" --report $out/across.html
fontgen eval $lf "${across[@]}" --no-borrowed-components
