package pictures

import (
	"bytes"
	"image"
	"image/jpeg"
	"image/png"
	"io"
	"slices"

	"github.com/disintegration/imaging"
	_ "golang.org/x/image/webp" // Registers the format.

	"doorbuster/internal/domain"
)

// Limits on an upload.
const (
	MaxFileMegabytes = 20
	// MaxMegapixels admits a phone's largest photo. A small file can claim any size, and decoding allocates all of it.
	MaxMegapixels = 52
	// maxSidePixels is what a JPEG can have. It keeps a picture one pixel high from costing more than a square one.
	maxSidePixels = 65535
)

const (
	// storedSidePixels is the width that link previews ask for.
	storedSidePixels = 1200
	jpegQuality      = 82
	// maxSharpBytes is how large an opaque drawing may be as PNG before it is taken for a photo.
	maxSharpBytes = 100 << 10
)

var formats = []string{"jpeg", "png", "gif", "webp"}

// prepared is a picture as it is stored.
type prepared struct {
	data        []byte
	contentType string
	size        image.Point
}

// prepare turns an upload upright, shrinks it and encodes it anew, which leaves all metadata behind.
func prepare(file io.Reader) (*prepared, error) {
	upload, err := io.ReadAll(io.LimitReader(file, MaxFileMegabytes<<20+1))
	if err != nil {
		return nil, err
	}
	if len(upload) > MaxFileMegabytes<<20 {
		return nil, domain.Invalid("file", "pictures.fileTooLarge", "Max", MaxFileMegabytes)
	}
	header, format, err := image.DecodeConfig(bytes.NewReader(upload))
	switch {
	case !slices.Contains(formats, format):
		return nil, domain.Invalid("file", "pictures.unknownFormat")
	case err != nil || header.Width < 1 || header.Height < 1:
		return nil, errDamaged
	case max(header.Width, header.Height) > maxSidePixels || int64(header.Width)*int64(header.Height) > MaxMegapixels*1e6:
		return nil, domain.Invalid("file", "pictures.tooManyPixels",
			"Width", header.Width, "Height", header.Height, "Max", MaxMegapixels)
	}
	upright, err := imaging.Decode(bytes.NewReader(upload), imaging.AutoOrientation(true))
	if err != nil {
		return nil, errDamaged
	}
	return encode(shrink(upright), format)
}

var errDamaged = domain.Invalid("file", "pictures.damaged")

// shrink is not imaging.Fit, which gives an empty picture for a very thin one.
func shrink(picture image.Image) *image.NRGBA {
	switch size := picture.Bounds().Size(); {
	case max(size.X, size.Y) <= storedSidePixels:
		return imaging.Clone(picture)
	case size.X >= size.Y:
		return imaging.Resize(picture, storedSidePixels, 0, imaging.CatmullRom)
	}
	return imaging.Resize(picture, 0, storedSidePixels, imaging.CatmullRom)
}

// encode keeps transparency and a logo's sharp edges as PNG, and makes a photo small as JPEG.
func encode(picture *image.NRGBA, uploadedAs string) (*prepared, error) {
	var out bytes.Buffer
	if uploadedAs != "jpeg" {
		if err := png.Encode(&out, picture); err != nil || out.Len() <= maxSharpBytes || !picture.Opaque() {
			return &prepared{out.Bytes(), "image/png", picture.Rect.Size()}, err
		}
		out.Reset()
	}
	err := jpeg.Encode(&out, picture, &jpeg.Options{Quality: jpegQuality})
	return &prepared{out.Bytes(), "image/jpeg", picture.Rect.Size()}, err
}
