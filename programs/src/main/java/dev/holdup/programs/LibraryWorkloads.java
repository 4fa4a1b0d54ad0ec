package dev.holdup.programs;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntConsumer;
import org.apache.lucene.analysis.standard.StandardAnalyzer;
import org.apache.lucene.document.Document;
import org.apache.lucene.document.Field;
import org.apache.lucene.document.StringField;
import org.apache.lucene.document.TextField;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.index.Term;
import org.apache.lucene.store.ByteBuffersDirectory;

/** Works a real library from eight threads, and prints a result that no schedule changes. */
public final class LibraryWorkloads {
    private static final int THREADS = 8;

    private LibraryWorkloads() {}

    /** Lucene indexing. */
    public static final class Indexing {
        public static void main(String[] args) throws Exception {
            IndexWriterConfig config = new IndexWriterConfig(new StandardAnalyzer()).setMaxBufferedDocs(2000);
            try (IndexWriter writer = new IndexWriter(new ByteBuffersDirectory(), config)) {
                runInParallel(80_000, i -> index(writer, i));
                try (DirectoryReader reader = DirectoryReader.open(writer)) {
                    System.out.println(reader.numDocs() + " " + reader.docFreq(new Term("body", "w7")));
                }
            }
        }

        private static void index(IndexWriter writer, int id) {
            Document document = new Document();
            document.add(new StringField("id", "d" + id, Field.Store.YES));
            document.add(new TextField("body", "w" + id % 10 + " x" + id % 1000, Field.Store.NO));
            try {
                writer.updateDocument(new Term("id", "d" + id), document);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /** A Caffeine cache that evicts all the time. */
    public static final class Caching {
        public static void main(String[] args) throws Exception {
            Cache<Integer, Long> cache = Caffeine.newBuilder().maximumSize(200).build();
            LongAdder sum = new LongAdder();
            runInParallel(2_000_000, i -> sum.add(cache.get(i % 5000, key -> 3L * key)));
            System.out.println(sum);
        }
    }

    private static void runInParallel(int count, IntConsumer task) throws InterruptedException {
        List<Thread> threads = new ArrayList<>();
        for (int t = 0; t < THREADS; t++) {
            int first = t;
            threads.add(new Thread(() -> {
                for (int i = first; i < count; i += THREADS) {
                    task.accept(i);
                }
            }));
            threads.get(t).start();
        }
        for (Thread thread : threads) {
            thread.join();
        }
    }
}
