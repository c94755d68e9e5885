package catalog

import (
	"context"

	"doorbuster/ent"
	"doorbuster/internal/pictures"
)

// checkPicture reports a campaign's picture that does not exist. Its error is the database's.
func (e *edit) checkPicture(ctx context.Context, r report, id *int64) error {
	found, err := pictures.Existing(ctx, e.tx, id)
	r.add(found.Check("pictureId", id))
	return err
}

// findPictures looks up all the pictures that the edits name, in one statement.
func (p *voucherPlan) findPictures(ctx context.Context, tx *ent.Tx, edits VoucherEdits) (err error) {
	var ids []*int64
	for _, input := range edits.Create {
		ids = append(ids, input.PictureID)
	}
	for _, update := range edits.Update {
		ids = append(ids, update.Changes.PictureID.Value)
	}
	p.pictures, err = pictures.Existing(ctx, tx, ids...)
	return err
}
