package dev.holdup.analyzer.reader.jfr;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class SeriesIndexTest {
    @Test
    void distinguishesTuplesThatDifferInOneBit() {
        SeriesIndex index = new SeriesIndex();
        int tupleCount = 5 * Long.SIZE;
        for (int bit = 0; bit < tupleCount; bit++) {
            long[] ids = createTuple(bit);
            assertThat(index.find(ids[0], ids[1], ids[2], ids[3], ids[4])).isEqualTo(SeriesIndex.ABSENT);
            index.add(bit, ids[0], ids[1], ids[2], ids[3], ids[4]);
        }

        for (int bit = 0; bit < tupleCount; bit++) {
            long[] ids = createTuple(bit);
            assertThat(index.find(ids[0], ids[1], ids[2], ids[3], ids[4])).isEqualTo(bit);
        }
    }

    private static long[] createTuple(int bit) {
        long[] ids = new long[5];
        ids[bit / Long.SIZE] = 1L << (bit % Long.SIZE);
        return ids;
    }
}
