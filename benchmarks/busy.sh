#!/usr/bin/env bash
# busy.sh PROGRAM RUNS RIVALS...: times solves with the default threads and with one, beside so many busy programs.
# Run it from the checkout.
set -euo pipefail
export LC_ALL=C
program=$1 runs=$2
shift 2
solves=("resources/samples/bracket.msh -m jacobi --omega 0.9" "poisson3d:40 -m cg" "poisson3d:64 -m cg+amg")
rivals=()

stop_rivals() {
    ((${#rivals[@]} == 0)) || kill "${rivals[@]}"
    rivals=()
}
trap stop_rivals EXIT

# Prints the milliseconds of the set-up and the solve.
time_solve() {
    "$program" solve "$@" --device cpu --json |
        awk -F '[:,]' '/"(setup|solve)_seconds"/ { sum += $2 } END { printf "%.1f", 1000 * sum }'
}

summarise() {
    printf '%s\n' "$@" | sort -g | awk '{ ms[NR] = $1 } END { printf "%s; %s", ms[int((NR + 1) / 2)], ms[NR] }'
}

echo "| Solve | Busy programs | Default, ms: median; slowest | One thread |"
echo "|---|--:|--:|--:|"
for count in "$@"; do
    for solve in "${solves[@]}"; do
        for ((k = 0; k < count; ++k)); do
            timeout 120 sh -c 'while :; do :; done' &
            rivals+=($!)
        done
        read -ra words <<<"$solve"
        default=() single=()
        for ((run = 0; run < runs; ++run)); do
            default+=("$(time_solve "${words[@]}")")
            single+=("$(time_solve "${words[@]}" --threads 1)")
        done
        stop_rivals
        echo "| \`${solve##*/}\` | $count | $(summarise "${default[@]}") | $(summarise "${single[@]}") |"
    done
done
