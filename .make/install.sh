#!/bin/sh
# Usage: install.sh install|uninstall PREFIX PROGRAM...
set -eu
action=$1 prefix=$2
shift 2
umask 022

# put MODE FILE TARGET
put() {
	if [ "$action" = uninstall ]; then
		rm -f "$prefix/$3"
	else
		mkdir -p "$(dirname "$prefix/$3")"
		install -m "$1" "$2" "$prefix/$3"
	fi
}

for program; do
	name=${program##*/}
	put 755 "$program" "bin/$name"
	# bash-completion loads the file that has the command's name.
	case $name in
	*.ps1 | *.cmd) ;;
	*) put 644 pipelines/completions/etwpipe.bash "share/bash-completion/completions/${name%.exe}" ;;
	esac
done
for page in man/*.[1-9]; do
	put 644 "$page" "share/man/man${page##*.}/${page##*/}"
done
find LICENSE README.md docs -type f | while read -r file; do
	put 644 "$file" "share/doc/etwpipe/$file"
done
find cfg_default.yaml style.yaml wpaProfiles trace_scripts pipelines/*/ -type f | while read -r file; do
	if [ -x "$file" ]; then mode=755; else mode=644; fi
	put $mode "$file" "share/etwpipe/${file#pipelines/}"
done

if [ "$action" = uninstall ]; then
	find "$prefix/share/etwpipe" "$prefix/share/doc/etwpipe" -depth -type d -exec rmdir {} \; 2>/dev/null || true
fi
