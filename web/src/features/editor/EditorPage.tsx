import { useState } from 'react';
import { useParams } from 'react-router';
import { useQuery } from 'urql';
import { NotFound } from '../../components/NotFound';
import { QueryView } from '../../components/QueryView';
import { Editor } from './Editor';
import { EditorDocument } from './operations.generated';

function LoadedEditor({ onReload }: { onReload: () => void }) {
  const { id } = useParams();
  const query = useQuery({ query: EditorDocument, variables: { id: id ?? '', exists: id !== undefined } });
  return (
    <QueryView query={query}>
      {({ campaign, merchants }) =>
        campaign === null ? <NotFound /> : <Editor campaign={campaign} merchants={merchants} onReload={onReload} />
      }
    </QueryView>
  );
}

/** Makes a campaign, or edits the one in the address. */
export default function EditorPage() {
  const [loads, setLoads] = useState(0);
  return <LoadedEditor key={loads} onReload={() => setLoads(loads + 1)} />;
}
