#!/bin/sh
# Makes a Debian package of an installed tree. Usage: deb.sh TREE VERSION FOLDER
set -eu

tree=$(cd "$1" && pwd) version=$2 folder=$3
architecture=$(dpkg --print-architecture)
gzip -9n "$tree"/usr/share/man/man*/*
strip "$tree"/usr/bin/*
mv "$tree/usr/share/doc/raytty/LICENSE" "$tree/usr/share/doc/raytty/copyright"
mv "$tree/usr/share/zsh/site-functions" "$tree/usr/share/zsh/vendor-completions"

# dpkg-shlibdeps works only beside a debian/control, whatever that holds.
needs() { (cd "$tree" && mkdir debian && touch debian/control && dpkg-shlibdeps -O "$@" | cut -d= -f2- && rm -r debian); }

mkdir "$tree/DEBIAN"
depends=$(needs usr/bin/raytty)
test -n "$depends"
cat >"$tree/DEBIAN/control" <<END
Package: raytty
Version: $version
Architecture: $architecture
Maintainer: ${DEBFULLNAME:-Local build} <${DEBEMAIL:-root@localhost}>
Installed-Size: $(du -sk "$tree/usr" | cut -f1)
Depends: $depends, ncurses-base
$([ -z "$(find "$tree/usr/bin" -name 'raytty-*')" ] || echo "Recommends: $(needs "$tree"/usr/bin/raytty-*)")
Section: graphics
Priority: optional
Description: real-time ray tracer for the terminal
 It shows scenes, models and scans in characters and colours, at a fixed
 frame rate even over SSH, and has an editable lab for 2D optics.
END
sed -i '/^$/d' "$tree/DEBIAN/control"
dpkg-deb --root-owner-group --build "$tree" "$folder/raytty_${version}_$architecture.deb"
