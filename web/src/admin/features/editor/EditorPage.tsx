import { useState } from 'react';
import { useTranslation } from 'react-i18next';
import { useParams } from 'react-router';
import { useClient } from 'urql';
import { useQuery } from '../../api/useQuery';
import { NotFound } from '../../components/NotFound';
import { QueryView } from '../../components/QueryView';
import { Editor } from './Editor';
import { EditorDocument } from './operations.generated';
import { GROUP } from './values';

/** Makes a campaign, or edits the one in the address. */
export default function EditorPage() {
  const { t } = useTranslation();
  const { id } = useParams();
  const client = useClient();
  const variables = { id: id ?? '', exists: id !== undefined };
  const query = useQuery({ query: EditorDocument, variables });
  const [loads, setLoads] = useState(0);
  async function reload() {
    // `query` gets the same answer, so the new form starts from it.
    const { error } = await client.query(EditorDocument, variables);
    if (!error) setLoads((count) => count + 1);
  }
  const asChoice = ({ id, name }: { id: string; name: string }) => ({
    id: GROUP + id,
    name: t('editor.anyOfGroup', { name }),
    address: '',
    phone: '',
  });
  return (
    <QueryView query={query}>
      {({ campaign, merchants, merchantGroups }) =>
        campaign === null ? (
          <NotFound />
        ) : (
          <Editor key={loads} campaign={campaign} merchants={[...merchantGroups.map(asChoice), ...merchants]} onReload={reload} />
        )
      }
    </QueryView>
  );
}
