package game

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"path/filepath"
	"testing"

	"github.com/sauerworld/sauerworld/internal/model"
)

// ArenaMap is the name of the map that [Arena] writes.
const ArenaMap = "arena"

// The arena is one bare room, so that a held key has a known effect:
//
//	base ------------------------+
//	flags  evil >       < good   |
//	+----------------------------+
//
// The two spawns face each other, and "attack" hits whoever is on the other.
// Ctf, protect and collect use them by team, and other modes at random. The
// first to join is put on evil. Whoever stands on both flags in ctf scores
// again and again. The base is also the flag in hold modes.
const (
	worldSize = 1024
	blockSize = 128 // the room's walls lie on this grid

	west, east   = 256, 640
	north, south = 384, 640
	floor        = 512

	lane                   = north + 120 // off the grid, along whose planes shots go astray
	evilX, goodX           = west + 48, east - 48
	facingEast, facingWest = 270, 90
)

// Conditions for [Client.Until] that say where in the arena a living player is.
var (
	AtNorthWall = fmt.Sprintf("< (at (getcampos) 1) %d", north+8)
	AtWestWall  = fmt.Sprintf("< (at (getcampos) 0) %d", west+8)
	AtEastWall  = fmt.Sprintf("> (at (getcampos) 0) %d", east-8)
	FacingEast  = fmt.Sprintf("= (getcamyaw) %d", facingEast)
)

// Numbers of the game's map format.
const (
	mapVersion = 33

	entPlayerStart = 3
	entBase        = 24
	entFlag        = 30

	cubeParent = 0
	cubeEmpty  = 1
	cubeSolid  = 2
)

type mapHeader struct {
	Magic                                    [4]byte
	Version, HeaderSize, WorldSize, Entities int32
	_                                        [5]int32 // counts of lightmaps and other things we have none of
}

type mapEntity struct {
	X, Y, Z float32
	Attrs   [5]int16
	Kind, _ uint8
}

func entity(kind uint8, x, y float32, attr1, attr2 int16) mapEntity {
	return mapEntity{X: x, Y: y, Z: floor + 2, Attrs: [5]int16{attr1, attr2}, Kind: kind}
}

// Arena writes a tiny map that suits every mode, and returns the folder to give
// as Packages to the server and to each client.
func Arena(tb testing.TB) string {
	tb.Helper()
	const anyTeam, good, evil = 0, 1, 2
	entities := []mapEntity{
		entity(entPlayerStart, evilX, lane, facingEast, anyTeam),
		entity(entPlayerStart, evilX, lane, facingEast, evil),
		entity(entPlayerStart, goodX, lane, facingWest, anyTeam),
		entity(entPlayerStart, goodX, lane, facingWest, good),
		entity(entFlag, west+4, lane, 0, good),
		entity(entFlag, west+4, lane, 0, evil),
		entity(entBase, west+4, north+4, 0, 0),
	}
	header := mapHeader{Magic: [4]byte([]byte("OCTA")), Version: mapVersion, WorldSize: worldSize, Entities: int32(len(entities))}
	header.HeaderSize = int32(binary.Size(header))
	gameName := []byte("\x03fps\x00")
	var emptyLists [3]uint16

	var file bytes.Buffer
	zipped := gzip.NewWriter(&file)
	for _, part := range []any{header, gameName, emptyLists, entities, appendOctants(nil, 0, 0, 0, worldSize/2)} {
		if err := binary.Write(zipped, binary.LittleEndian, part); err != nil {
			tb.Fatal(err)
		}
	}
	if err := zipped.Close(); err != nil {
		tb.Fatal(err)
	}
	dir := tb.TempDir()
	writeFile(tb, filepath.Join(mkdir(tb, filepath.Join(dir, "packages", "base")), ArenaMap+".ogz"), file.String())
	return dir
}

// appendOctants appends the eight cubes of the given size that start at a corner.
func appendOctants(b []byte, cornerX, cornerY, cornerZ, size int) []byte {
	for i := range 8 {
		x, y, z := cornerX+i&1*size, cornerY+i>>1&1*size, cornerZ+i>>2*size
		if size > blockSize {
			b = appendOctants(append(b, cubeParent), x, y, z, size/2)
			continue
		}
		kind := byte(cubeSolid)
		if x >= west && x < east && y >= north && y < south && z >= floor {
			kind = cubeEmpty
		}
		const texture = 1 // the game's default, as a uint16 for each face
		b = append(append(b, kind), bytes.Repeat([]byte{texture, 0}, 6)...)
	}
	return b
}

// ArenaScript is the line of server-init.cfg that starts the arena in a mode
// when the first player joins.
func ArenaScript(mode model.Mode) string {
	return fmt.Sprintf("maprotationreset; maprotation %d %s\n", mode, ArenaMap)
}
