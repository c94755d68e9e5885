package pictures

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"slices"
	"testing"

	"github.com/disintegration/imaging"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"doorbuster/internal/domain"
)

func asPNG(t *testing.T, picture image.Image) []byte {
	var out bytes.Buffer
	require.NoError(t, png.Encode(&out, picture))
	return out.Bytes()
}

func prepareAndDecode(t *testing.T, upload []byte) (*prepared, image.Image) {
	ready, err := prepare(bytes.NewReader(upload))
	require.NoError(t, err)
	picture, format, err := image.Decode(bytes.NewReader(ready.data))
	require.NoError(t, err)
	assert.Equal(t, "image/"+format, ready.contentType)
	assert.Equal(t, picture.Bounds().Size(), ready.size)
	return ready, picture
}

func TestAPhonePhotoIsTurnedUprightAndLosesItsMetadata(t *testing.T) {
	sideways := imaging.Paste(imaging.New(64, 32, color.Black), imaging.New(32, 32, color.White), image.Point{})
	var photo bytes.Buffer
	require.NoError(t, jpeg.Encode(&photo, sideways, nil))
	const turnClockwise = "\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00"
	exif := "Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01" + turnClockwise + "\x00\x00\x00\x00taken at home"
	upload := slices.Insert(photo.Bytes(), 2, append([]byte{0xff, 0xe1, 0, byte(len(exif) + 2)}, exif...)...)

	ready, picture := prepareAndDecode(t, upload)
	assert.Equal(t, image.Pt(32, 64), ready.size)
	brightness := func(y int) uint8 { return color.GrayModel.Convert(picture.At(16, y)).(color.Gray).Y }
	assert.Greater(t, brightness(8), uint8(240), "the white left half is now on top")
	assert.Less(t, brightness(56), uint8(15))
	assert.NotContains(t, string(ready.data), "Exif")
	assert.NotContains(t, string(ready.data), "taken at home")
}

func TestPicturesShrinkButNeverGrowAndKeepTheirTransparency(t *testing.T) {
	for given, want := range map[image.Point]image.Point{
		{2400, 60}: {1200, 30}, {60, 2400}: {30, 1200}, {40, 20}: {40, 20}, {5000, 1}: {1200, 1},
	} {
		ready, picture := prepareAndDecode(t, asPNG(t, image.NewNRGBA(image.Rectangle{Max: given})))
		assert.Equal(t, want, ready.size)
		_, _, _, alpha := picture.At(0, 0).RGBA()
		assert.Zero(t, alpha)
	}
}

func TestBadFilesAreRefusedWithTheCause(t *testing.T) {
	good := asPNG(t, imaging.New(8, 8, color.White))
	// Only the header claims this size, so decoding first would call the file damaged.
	huge := slices.Clone(good)
	binary.BigEndian.PutUint32(huge[16:], 30000)
	binary.BigEndian.PutUint32(huge[20:], 30000)
	binary.BigEndian.PutUint32(huge[29:], crc32.ChecksumIEEE(huge[12:29]))

	for cause, upload := range map[string][]byte{
		"30,?000 by 30,?000 pixels": huge,
		"damaged":                   good[:len(good)-20],
		"not a JPEG":                []byte(`<svg xmlns="http://www.w3.org/2000/svg"/>`),
		"not a JPEG, PNG":           nil,
		"at most 20 MB":             slices.Concat(good, make([]byte, MaxFileMegabytes<<20)),
	} {
		_, err := prepare(bytes.NewReader(upload))
		require.Equal(t, domain.InvalidInput, domain.CodeOf(err), cause)
		assert.Regexp(t, cause, err.Error())
	}
}
